#pragma once

#include <memory>

#include "FWCore/Framework/interface/EDConsumerBase.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/PluginManager/src/Registry.h"

namespace septum::internal {

  class Batch;

  /// All that the scheduler knows of a module's class.
  struct ModuleMaker {
    std::unique_ptr<edm::EDConsumerBase> (*make)(edm::ParameterSet const&, ModuleState&);
    bool (*process)(edm::EDConsumerBase&, edm::Event&, edm::EventSetup const&);
    /// Null without ExternalWork.
    void (*acquire)(edm::EDConsumerBase&, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder);
    void (*hook)(edm::EDConsumerBase&, HookCall const&);
    unsigned interests;
    bool perStream;

    // The rest are null unless the class has the static member that is named.

    /// `septumPlanned`: once, when inputs are resolved and each product's readers are counted.
    void (*planned)(edm::EDConsumerBase&) = nullptr;
    /// `septumLaunch`, of a `global` module that works on batches. Once the holder is done, `process` is called for
    /// each event; a failure is that of every event. With a `batchSize` of 0, `acquire` is used in its place.
    void (*launch)(edm::EDConsumerBase&, Batch&, edm::WaitingTaskHolder) = nullptr;
    /// `septumIsBusy` and `septumDrain`, with `leavesWork`. If the first says so at the end of an event in which the
    /// module ran, the second holds that event until the work has ended.
    bool (*isBusy)(edm::EDConsumerBase&, edm::Event const&) = nullptr;
    void (*drain)(edm::EDConsumerBase&, edm::Event const&, edm::WaitingTaskHolder) = nullptr;
    /// `septumEventEnded`: for every event, whether or not the module ran, once nothing more will run or hold it.
    /// Calls come from many threads at once, and a failure ends the job.
    void (*eventEnded)(edm::EDConsumerBase&, ProductStore const&) = nullptr;
    /// `septumIsFull`: whether too many events have ended ahead of an earlier one. It must be quick. A job with batched
    /// modules then stops reading, and never calls this module's `drain`: the earlier event may need the stream.
    bool (*isFull)(edm::EDConsumerBase&) = nullptr;
  };

  template <class T>
  constexpr ModuleMaker describeModule() {
    ModuleMaker maker{
        &T::template septumMake<T>,
        T::septumProcess,
        nullptr,
        [](edm::EDConsumerBase& module, HookCall const& call) { T::septumHook(static_cast<T&>(module), call); },
        T::septumInterests,
        T::septumPerStream};
    if constexpr (requires { T::septumAcquire; })
      maker.acquire = &T::septumAcquire;
    if constexpr (requires { T::septumPlanned; })
      maker.planned = &T::septumPlanned;
    if constexpr (requires { T::septumLaunch; })
      maker.launch = &T::septumLaunch;
    if constexpr (requires { T::septumDrain; }) {
      maker.isBusy = &T::septumIsBusy;
      maker.drain = &T::septumDrain;
    }
    if constexpr (requires { T::septumEventEnded; })
      maker.eventEnded = &T::septumEventEnded;
    if constexpr (requires { T::septumIsFull; })
      maker.isFull = &T::septumIsFull;
    return maker;
  }

  template <class T>
  inline constexpr ModuleMaker moduleMaker = describeModule<T>();

  /// A base class's `septumAmend` adds parameters of its own to those that the module describes.
  template <class T>
  constexpr PluginEntry moduleEntry() {
    Describer describe = describerOf<T>();
    if constexpr (requires(edm::ConfigurationDescriptions& all) {
                    T::fillDescriptions(all);
                    T::septumAmend(all);
                  })
      describe = [](edm::ConfigurationDescriptions& all) {
        T::fillDescriptions(all);
        T::septumAmend(all);
      };
    return {&moduleMaker<T>, describe, T::septumKind};
  }

}  // namespace septum::internal
