#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/EventSetup.h"
#include "HeterogeneousCore/AlpakaInterface/interface/host.h"

// What a portable ESProducer's methods provide. Data is made once for an interval, so the maker may wait for the
// device.
namespace SEPTUM_PORTABLE_NAMESPACE {

  /// The framework would give an invalid handle, but for a portable producer that means that nothing makes the data.
  template <class T>
  std::shared_ptr<T const> requireResult(std::shared_ptr<T const> data) {
    if (!data)
      throw cms::Exception("MakeDataException") << "The producer of " << typeName(typeid(T)) << " returned nothing.";
    return data;
  }

  /// Calls `make` once for each interval, however often it is asked, and even if that returns nothing.
  template <class Record, class Make>
  auto oncePerInterval(Make make) {
    using Data = std::invoke_result_t<Make, Record const&>;
    struct Made {
      unsigned long long interval = 0;
      bool isNull = false;
      typename Data::weak_type data;
    };
    return [make, made = std::make_shared<Made>()](Record const& record) {
      Data data = made->data.lock();
      if (made->interval != record.cacheIdentifier() || (!data && !made->isNull)) {
        data = make(record);
        *made = {record.cacheIdentifier(), !data, data};
      }
      return data;
    };
  }

  /// `make` takes a queue, and returns a shared pointer. The result is null if all of those are.
  template <class T, class Make>
  std::shared_ptr<HeldCondition<T> const> makeOnEachDevice(Make const& make, std::shared_ptr<void const> original) {
#ifdef SEPTUM_ALPAKA_GPU
    OnEachDevice<T> result{std::move(original), {}};
    std::size_t made = 0;
    for (own::Device const& device : ::cms::alpakatools::devices<own::Platform>()) {
      own::Queue queue(device);
      made += result.data.emplace_back(make(queue)) != nullptr;
      ::alpaka::wait(queue);
    }
    if (made != 0 && made != result.data.size())
      throw edm::Exception(edm::errors::LogicError)
          << "The producer of " << typeName(typeid(T)) << " returned nothing for some devices, but not for all.";
    return made == 0 ? nullptr : std::make_shared<OnEachDevice<T> const>(std::move(result));
#else
    static_cast<void>(original);
    own::Queue queue(::cms::alpakatools::host());
    return make(queue);
#endif
  }

  template <class Record, class Make>
  auto provideRequired(Provisions& all, Make make, std::string const& label) {
    auto const required = [make](Record const& record) { return requireResult(make(record)); };
    return internal::provide<edm::ESConsumesCollectorT>(all, std::function(required), label);
  }

  template <class Result>
  using DataIn = std::remove_const_t<typename decltype(internal::toShared(std::declval<Result>()))::element_type>;

  /// Data on the host, and its copy on each device.
  template <class Result, class Record>
  auto providePortable(Provisions& all, std::function<Result(Record const&)> produce, std::string const& label) {
    auto const onHost =
        oncePerInterval<Record>([produce](Record const& record) { return internal::toShared(produce(record)); });
#ifdef SEPTUM_ALPAKA_GPU
    using T = DataIn<Result>;
    static_assert(CopiesToDevice<T>,
                  "An ESProducer's host data needs a specialisation of cms::alpakatools::CopyToDevice.");
    auto const onDevices = [onHost](Record const& record) {
      using Copy = CopyOf<::cms::alpakatools::CopyToDevice, T>;
      auto const original = requireResult(onHost(record));
      auto const copy = [&](own::Queue& queue) {
        return std::make_shared<Copy const>(::cms::alpakatools::CopyToDevice<T>::copyAsync(queue, *original));
      };
      return makeOnEachDevice<Copy>(copy, original);
    };
    provideRequired<Record>(all, onDevices, label);
#endif
    return provideRequired<Record>(all, onHost, label);
  }

  /// Data that is made on each device.
  template <class Result, class Record>
  auto providePortable(Provisions& all,
                       std::function<Result(own::device::Record<Record> const&)> produce,
                       std::string const& label) {
    auto const onDevices = [produce](Record const& record) {
      auto const make = [&](own::Queue& queue) { return internal::toShared(produce({record, queue})); };
      return makeOnEachDevice<DataIn<Result>>(make, nullptr);
    };
    return provideRequired<Record>(all, oncePerInterval<Record>(onDevices), label);
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE
