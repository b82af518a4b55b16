#pragma once

#include <memory>

#include "FWCore/Framework/interface/EDConsumerBase.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/PluginManager/src/Registry.h"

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
  };

  template <class T>
  constexpr auto acquireOf() {
    if constexpr (requires { T::septumAcquire; })
      return &T::septumAcquire;
    else
      return nullptr;
  }

  template <class T>
  inline constexpr ModuleMaker moduleMaker{
      &T::template septumMake<T>,
      T::septumProcess,
      acquireOf<T>(),
      [](edm::EDConsumerBase& module, HookCall const& call) { T::septumHook(static_cast<T&>(module), call); },
      T::septumInterests,
      T::septumPerStream};

  template <class T>
  constexpr PluginEntry moduleEntry() {
    return {&moduleMaker<T>, describerOf<T>(), T::septumKind};
  }

}  // namespace septum::internal
