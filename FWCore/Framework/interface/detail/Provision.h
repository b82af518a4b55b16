#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "FWCore/Framework/interface/EventSetup.h"

namespace edm {
  class ESProducer;
  class EventSetupRecordIntervalFinder;
  class ParameterSet;
}  // namespace edm

namespace septum::internal {

  /// One kind of data that an ESProducer can make, and what it reads to make it.
  struct Provision {
    RecordType const* record;
    std::type_info const* type;
    std::string label;
    std::function<std::shared_ptr<void const>(edm::EventSetup const&)> make;
    std::vector<std::unique_ptr<ConditionRequest>> requests = {};

    template <class T, class Record>
    edm::ESGetToken<T, Record> read(edm::ESInputTag const& tag) {
      requests.emplace_back(new ConditionRequest{&typeid(T), &recordTypeOf<Record>(), tag, edm::Transition::Event});
      return edm::ESGetToken<T, Record>(*requests.back());
    }
  };

  /// Waits for the token that it initialises to tell it the type and record.
  struct PendingProvisionInput {
    template <class T, class Record>
    edm::ESGetToken<T, Record> esConsumes() const {
      return provision.read<T, Record>(tag);
    }

    Provision& provision;
    edm::ESInputTag tag;
  };

  template <class Pointer>
  std::shared_ptr<typename Pointer::element_type const> toShared(Pointer data) {
    return data;
  }
  template <class T>
  std::shared_ptr<T const> toShared(std::optional<T> data) {
    return data ? std::make_shared<T const>(std::move(*data)) : nullptr;
  }

  using Provisions = std::vector<std::unique_ptr<Provision>>;

  /// Adds the data that a `produce` method makes, and returns the `Collector` for what that reads.
  template <template <class> class Collector, class Result, class Record>
  Collector<Record> provide(Provisions& all, std::function<Result(Record const&)> produce, std::string const& label) {
    auto make = [produce](edm::EventSetup const& setup) { return internal::toShared(produce(setup.get<Record>())); };
    using Data = typename std::invoke_result_t<decltype(make), edm::EventSetup>::element_type;
    all.emplace_back(new Provision{&recordTypeOf<Record>(), &typeid(Data), label, std::move(make)});
    return Collector<Record>(*all.back());
  }

  /// An ESProducer or ESSource, by the bases that it has.
  struct ConditionModule {
    std::shared_ptr<void> owner;
    edm::ESProducer* producer = nullptr;
    edm::EventSetupRecordIntervalFinder* finder = nullptr;
  };

  using ConditionModuleMaker = ConditionModule (*)(edm::ParameterSet const&);

  template <class T>
  inline constexpr ConditionModuleMaker conditionModuleMaker = [](edm::ParameterSet const& parameters) {
    auto const object = std::make_shared<T>(parameters);
    ConditionModule made{object};
    if constexpr (std::is_base_of_v<edm::ESProducer, T>)
      made.producer = object.get();
    if constexpr (std::is_base_of_v<edm::EventSetupRecordIntervalFinder, T>)
      made.finder = object.get();
    return made;
  };

}  // namespace septum::internal
