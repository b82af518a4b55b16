#pragma once

#include <memory>
#include <typeinfo>

namespace edm {
  class ActivityRegistry;
  class ParameterSet;
}  // namespace edm

namespace septum::internal {

  // What the `maker` of a service's plugin entry points to.
  struct ServiceFactory {
    std::type_info const* interface;
    // The result points to the interface, and destroys the concrete type.
    std::shared_ptr<void> (*make)(edm::ParameterSet const&, edm::ActivityRegistry&);
    // Whether it may hold something for a stream's current event from one module's call to the next.
    bool mayKeepEventState;
  };

  template <class Maker>
  std::shared_ptr<void> makeService(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry) {
    return std::shared_ptr<typename Maker::interface_t>{Maker{}.make(parameters, registry)};
  }

  template <class Service>
  concept KeepsNothingForEvents = Service::keepsNothingForEvents;

  template <class Maker>
  inline constexpr ServiceFactory serviceFactory{&typeid(typename Maker::interface_t), &makeService<Maker>,
                                                 !KeepsNothingForEvents<typename Maker::concrete_t>};

}  // namespace septum::internal
