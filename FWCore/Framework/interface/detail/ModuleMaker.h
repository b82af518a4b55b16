#pragma once

#include <memory>

#include "FWCore/Framework/interface/EDConsumerBase.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"

namespace septum {
  class BatchedModule;
}

namespace septum::internal {

  /// All that the scheduler knows of a module's class.
  struct ModuleMaker {
    std::unique_ptr<edm::EDConsumerBase> (*make)(edm::ParameterSet const&, ModuleState&);
    bool (*process)(edm::EDConsumerBase&, edm::Event&, edm::EventSetup const&);
    /// Null without ExternalWork.
    void (*acquire)(edm::EDConsumerBase&, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder);
    void (*hook)(edm::EDConsumerBase&, HookCall const&);
    unsigned interests;
    bool perStream;

    /// Null unless the class has `septumPlanned`. Called once inputs are resolved and each product's readers counted.
    void (*planned)(edm::EDConsumerBase&) = nullptr;
  };

  template <class T>
  constexpr ModuleMaker describeModule() {
    static_assert(!std::is_base_of_v<BatchedModule, T> || std::is_convertible_v<T*, BatchedModule*>,
                  "Write `public` before the base class septum::BatchedModule.");
    ModuleMaker maker{
        &T::template septumMake<T>,
        T::septumProcess,
        nullptr,
        [](edm::EDConsumerBase& module, HookCall const& call) { T::septumHook(static_cast<T&>(module), call); },
        T::septumInterests | T::template septumInterestsFromMethods<T>(),
        T::septumPerStream};
    if constexpr (requires { T::septumAcquire; })
      maker.acquire = &T::septumAcquire;
    if constexpr (requires { T::septumPlanned; })
      maker.planned = &T::septumPlanned;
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
