#pragma once

#include <memory>

#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/ServiceRegistry/interface/detail/ServiceFactory.h"

// A maker says how to construct Concrete, and that edm::Service<Interface> finds it.
namespace edm::serviceregistry {

  template <class Interface, class Concrete>
  struct MakerBase {
    using interface_t = Interface;
    using concrete_t = Concrete;
  };

  template <class Interface, class Concrete = Interface>
  struct AllArgsMaker : MakerBase<Interface, Concrete> {
    auto make(ParameterSet const& parameters, ActivityRegistry& registry) const {
      return std::make_unique<Concrete>(parameters, registry);
    }
  };

  template <class Interface, class Concrete = Interface>
  struct ParameterSetMaker : MakerBase<Interface, Concrete> {
    auto make(ParameterSet const& parameters, ActivityRegistry&) const {
      return std::make_unique<Concrete>(parameters);
    }
  };

  template <class Interface, class Concrete = Interface>
  struct NoArgsMaker : MakerBase<Interface, Concrete> {
    auto make(ParameterSet const&, ActivityRegistry&) const { return std::make_unique<Concrete>(); }
  };

}  // namespace edm::serviceregistry

#define DEFINE_FWK_SERVICE_MAKER(name, ...)                                                                          \
  static ::septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumService)(                             \
      ::septum::internal::serviceCategory, #name,                                                                    \
      {&::septum::internal::serviceFactory<__VA_ARGS__>, ::septum::internal::describerOf<__VA_ARGS__::concrete_t>(), \
       "Service"})

#define DEFINE_FWK_SERVICE(type) DEFINE_FWK_SERVICE_MAKER(type, ::edm::serviceregistry::AllArgsMaker<type>)
