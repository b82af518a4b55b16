#pragma once

#include <functional>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Provisions.h"
#include "HeterogeneousCore/AlpakaCore/interface/detail/Parameters.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  /// A method that takes a record makes host data, which is copied to the devices if something reads it there. One that
  /// takes a `device::Record` makes device data, once for each device.
  class ESProducer : public ::edm::ESProducer {
  protected:
    ESProducer() = default;
    explicit ESProducer(::edm::ParameterSet const&) {}

    template <class T>
    auto setWhatProduced(T* self, ::edm::es::Label const& label = {}) {
      return setWhatProduced(self, &T::produce, label);
    }

    template <class T, class Result, class Owner, class TRecord>
    auto setWhatProduced(T* self, Result (Owner::*method)(TRecord const&), ::edm::es::Label const& label = {}) {
      return setWhatProduced([=](TRecord const& record) { return (self->*method)(record); }, label);
    }

    template <class T, class Result, class Owner, class TRecord>
    auto setWhatProduced(T* self, Result (Owner::*method)(TRecord const&) const, ::edm::es::Label const& label = {}) {
      return setWhatProduced([=](TRecord const& record) { return (self->*method)(record); }, label);
    }

    template <class Function>
      requires std::is_class_v<Function>
    auto setWhatProduced(Function function, ::edm::es::Label const& label = {}) {
      return ::septum::internal::portable::providePortable(provisionsOf(*this), std::function(std::move(function)),
                                                           label.text);
    }
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

/// Makes a class of the back end's namespace a plugin, under a name such as `alpaka_cuda_async::X`.
#define DEFINE_FWK_EVENTSETUP_ALPAKA_MODULE(name)                                                                 \
  static ::septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumConditionModule) {                 \
    ::septum::internal::esProducerCategory, EDM_STRINGIZE(ALPAKA_ACCELERATOR_NAMESPACE::name),                    \
        {&::septum::internal::conditionModuleMaker<::ALPAKA_ACCELERATOR_NAMESPACE::name>,                         \
         ::septum::internal::portable::portableDescriberOf<::ALPAKA_ACCELERATOR_NAMESPACE::name>(), "ESProducer"} \
  }
