#pragma once

#include "FWCore/Framework/interface/detail/ConditionRequest.h"

namespace edm {

  /// Stands for the record that `EVENTSETUP_DATA_DEFAULT_RECORD` has given to the data's type.
  struct DefaultRecord {};

  namespace eventsetup {
    template <class T>
    struct data_default_record_trait;

    /// For a handle or a token.
    template <class Holder>
    using default_record_t = typename data_default_record_trait<typename Holder::value_type>::type;
  }  // namespace eventsetup

  /// What `esConsumes<T, Record>` returns.
  template <class T, class Record>
  class ESGetToken {
  public:
    using value_type = T;

    constexpr ESGetToken() = default;
    constexpr explicit ESGetToken(septum::internal::ConditionRequest const& request) : request_(&request) {}
    /// From `esConsumes()`.
    template <class Declaration>
      requires requires(Declaration declaration) { declaration.template esConsumes<T, Record>(); }
    ESGetToken(Declaration&& declaration) : ESGetToken(declaration.template esConsumes<T, Record>()) {}

    constexpr bool isInitialized() const { return request_ != nullptr; }
    constexpr bool hasValidIndex() const { return request_ && request_->datum; }

  private:
    friend septum::internal::ConditionRequest const* requestOf(ESGetToken token) { return token.request_; }

    septum::internal::ConditionRequest const* request_ = nullptr;
  };

}  // namespace edm
