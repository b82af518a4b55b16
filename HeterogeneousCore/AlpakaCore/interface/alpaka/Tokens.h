#pragma once

#include <type_traits>

#include "FWCore/Framework/interface/ConsumesCollector.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Conditions.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Products.h"

/// Tokens for data in the device's memory. Those in `edm::` mean the host's.
namespace ALPAKA_ACCELERATOR_NAMESPACE::device {

  /// Is set from `consumes(tag)`.
  template <class T>
  class EDGetToken {
  public:
    EDGetToken() = default;
    EDGetToken(::septum::internal::PendingInput const& input)
        : token_(::septum::internal::portable::declareDeviceInput<T>(input)) {}

    bool isUninitialized() const { return token_.isUninitialized(); }
    auto const& underlyingToken() const { return token_; }

  private:
    ::edm::EDGetTokenT<::septum::internal::portable::HeldProduct<T>> token_;
  };

  /// Is set from `produces()`. On a GPU it also declares a copy on the host, which is made if something reads it.
  template <class T>
  class EDPutToken {
  public:
    EDPutToken() = default;
    template <::edm::Transition transition>
    EDPutToken(::septum::internal::portable::PendingPortableOutput<transition> const& pending)
        : token_(::septum::internal::portable::declareDeviceOutput<T>(pending.wiring, pending.output)) {
      static_assert(transition == ::edm::Transition::Event, "Only events hold device products: use edm::EDPutTokenT.");
    }

    bool isUninitialized() const { return token_.isUninitialized(); }
    auto const& underlyingToken() const { return token_; }

  private:
    ::edm::EDPutTokenT<::septum::internal::portable::HeldProduct<T>> token_;
  };

  /// Is set from `esConsumes()`, or in an ESProducer from its collector's `consumes()`.
  template <class T, class TRecord>
  class ESGetToken {
    using Underlying = ::edm::ESGetToken<::septum::internal::portable::HeldCondition<T>, TRecord>;

  public:
    ESGetToken() = default;
    template <class Declaration>
      requires requires(Declaration declaration) { declaration.template esConsumes<T, TRecord>(); }
    ESGetToken(Declaration const& declaration) : token_(declaration) {}

    bool isInitialized() const { return token_.isInitialized(); }
    Underlying const& underlyingToken() const { return token_; }

  private:
    Underlying token_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::device
