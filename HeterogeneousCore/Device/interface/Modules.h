#pragma once

#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousCore/Device/interface/Queue.h"
#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"

// The bases of device modules. Like a `global` module, each is one object that many threads enter at once.
namespace septum::device {

  /// Is called for one event at a time.
  class Producer : public internal::offload::DeviceModule {
  public:
    Producer() : DeviceModule(Role::Producer) {}

    template <class T>
    static constexpr void describeModuleClass(internal::ModuleClassOf<T>& type) {
      DeviceModule::describeModuleClass(type);
      type.kind = "EDProducer";
    }

  private:
    virtual void produce(Queue& queue) const = 0;
    void runOnDevice(Queue& queue, bool* /*accepted*/) const final { produce(queue); }
  };

  class Filter : public internal::offload::DeviceModule {
  public:
    Filter() : DeviceModule(Role::Filter) {}

    template <class T>
    static constexpr void describeModuleClass(internal::ModuleClassOf<T>& type) {
      DeviceModule::describeModuleClass(type);
      type.kind = "EDFilter";
    }

  private:
    /// A kernel must set `accepted[event]`, on the device, for every event.
    virtual void filter(Queue& queue, bool* accepted) const = 0;
    void runOnDevice(Queue& queue, bool* accepted) const final { filter(queue, accepted); }
  };

  class Analyzer : public internal::offload::DeviceModule {
  public:
    Analyzer() : DeviceModule(Role::Analyzer) {}

    template <class T>
    static constexpr void describeModuleClass(internal::ModuleClassOf<T>& type) {
      DeviceModule::describeModuleClass(type);
      type.kind = "EDAnalyzer";
    }

  private:
    virtual void analyze(Queue& queue) const = 0;
    void runOnDevice(Queue& queue, bool* /*accepted*/) const final { analyze(queue); }
  };

  // These are called for many events at once. They take the parameters `batchSize` and `batchDeadlineMs`.
  using BatchedProducer = internal::offload::Batched<Producer>;
  using BatchedFilter = internal::offload::Batched<Filter>;
  using BatchedAnalyzer = internal::offload::Batched<Analyzer>;

}  // namespace septum::device
