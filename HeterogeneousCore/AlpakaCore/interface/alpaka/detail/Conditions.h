#pragma once

#include <memory>
#include <vector>

#include "FWCore/Framework/interface/EventSetup.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Backend.h"

// How the EventSetup holds data that is on the device.
namespace SEPTUM_PORTABLE_NAMESPACE {

#ifdef SEPTUM_ALPAKA_GPU

  template <class T>
  struct OnEachDevice {
    /// A copy's original, which it may point into.
    std::shared_ptr<void const> original;
    std::vector<std::shared_ptr<T const>> data;
  };

  template <class T>
  using HeldCondition = OnEachDevice<T>;

  template <class T>
  T const* conditionOn(own::Device const& device, OnEachDevice<T> const& stored) {
    return stored.data[device.getNativeHandle()].get();
  }

#else

  template <class T>
  using HeldCondition = T;

  template <class T>
  T const* conditionOn(own::Device const&, T const& stored) {
    return std::addressof(stored);
  }

#endif

  /// `scope` is an EventSetup or a record.
  template <class T, class Record>
  edm::ESHandle<T> getDeviceCondition(own::Device const& device,
                                      auto const& scope,
                                      edm::ESGetToken<HeldCondition<T>, Record> const& token) {
    auto const stored = scope.getHandle(token);
    return {stored ? conditionOn<T>(device, *stored) : nullptr, requestOf(token)};
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE
