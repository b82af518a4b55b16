#pragma once

#include "FWCore/Framework/src/ConditionRequest.h"

namespace edm {

  /// What `esConsumes<T, Record>` returns.
  template <class T, class Record>
  class ESGetToken {
  public:
    constexpr ESGetToken() = default;
    constexpr explicit ESGetToken(septum::internal::ConditionRequest const& request) : septumRequest(&request) {}
    /// From `esConsumes()`.
    template <class Declaration>
      requires requires(Declaration declaration) { declaration.template esConsumes<T, Record>(); }
    ESGetToken(Declaration&& declaration) : ESGetToken(declaration.template esConsumes<T, Record>()) {}

    constexpr bool isInitialized() const { return septumRequest != nullptr; }
    constexpr bool hasValidIndex() const { return septumRequest && septumRequest->datum; }

    septum::internal::ConditionRequest const* septumRequest = nullptr;
  };

}  // namespace edm
