#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

namespace edm {
  class ActivityRegistry;
  class ParameterSet;
}  // namespace edm

namespace septum::internal {

  // The services of a job. While it lives, edm::Service finds them from any thread; so only one exists at a time.
  // The registry keeps the services' watchers: emit nothing once the set is destroyed, or its constructor has thrown.
  class ServiceSet {
  public:
    // A service that is no plugin and needs no configuration. It must outlive the set.
    struct BuiltIn {
      std::type_info const* interface;
      void* instance;
    };

    // Validates all the configurations, each with its @service_type, and then constructs the services.
    ServiceSet(std::vector<edm::ParameterSet> configurations,
               edm::ActivityRegistry& registry,
               std::vector<BuiltIn> builtIn = {});
    ServiceSet(ServiceSet const&) = delete;
    ServiceSet& operator=(ServiceSet const&) = delete;
    ~ServiceSet();

    class Services;

  private:
    std::unique_ptr<Services> services_;
  };

}  // namespace septum::internal
