#include "FWCore/ServiceRegistry/interface/ServiceSet.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <string>
#include <typeindex>
#include <utility>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/MissedParameters.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/ServiceRegistry/interface/detail/ServiceFactory.h"
#include "FWCore/ServiceRegistry/interface/detail/ServiceLookup.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {
  namespace {

    constinit std::atomic<ServiceSet::Services*> liveServices = nullptr;

    // Only the thread that builds the set may construct services; others see those that are complete.
    constinit thread_local ServiceSet::Services* servicesBeingBuilt = nullptr;

    template <class F>
    void inContext(std::string const& activity, std::string const& service, F const& work) {
      auto const context = activity + " service of type " + service;
      try {
        work();
      } catch (cms::Exception& error) {
        error.addContext(context);
        throw;
      } catch (std::exception const& error) {
        bool const outOfMemory = dynamic_cast<std::bad_alloc const*>(&error) != nullptr;
        edm::Exception converted{outOfMemory ? edm::errors::BadAlloc : edm::errors::StdException, error.what()};
        converted.addContext(context);
        converted.raise();
      }
    }

    // The same configuration writes its histograms as JSON where there is no ROOT, or if the file's name says so.
    std::string pluginFor(edm::ParameterSet const& service) {
      auto name = service.getParameter<std::string>("@service_type");
      if (name != "TFileService") {
        return name;
      }
      bool const wantsJson =
          service.existsAs<std::string>("fileName") && service.getParameter<std::string>("fileName").ends_with(".json");
      return wantsJson || !pluginExists(serviceCategory, name) ? "JsonFileService" : name;
    }

  }  // namespace

  class ServiceSet::Services {
  public:
    Services(edm::ActivityRegistry& registry, std::vector<BuiltIn> builtIn)
        : registry_{registry}, builtIn_{std::move(builtIn)} {
      Services* none = nullptr;
      if (!liveServices.compare_exchange_strong(none, this)) {
        throw edm::Exception(edm::errors::LogicError)
            << "A job cannot start while another job's services exist in the same process.";
      }
      for (auto const& service : builtIn_) {
        serviceCell(*service.interface) = service.instance;
      }
    }
    Services(Services const&) = delete;
    Services& operator=(Services const&) = delete;

    // A service that used another was completed later, so that the other is still there for its destructor.
    ~Services() {
      servicesBeingBuilt = nullptr;
      for (; !completed_.empty(); completed_.pop_back()) {
        serviceCell(*completed_.back()->factory->interface) = nullptr;
        completed_.back()->instance.reset();
      }
      for (auto const& service : builtIn_) {
        serviceCell(*service.interface) = nullptr;
      }
      liveServices = nullptr;
    }

    void add(edm::ParameterSet parameters) {
      auto const name = pluginFor(parameters);
      inContext("Validating the configuration of the", name, [&] {
        auto const& plugin = findPlugin(serviceCategory, name);
        validate(plugin.describe, parameters);
        auto const* factory = static_cast<ServiceFactory const*>(plugin.maker);
        if (auto const* rival = find(*factory->interface)) {
          throw edm::Exception(edm::errors::Configuration)
              << "The services '" << rival->name << "' and '" << name << "' both provide "
              << typeName(*factory->interface) << ". Remove one of them.";
        }
        entries_.push_back({name, std::move(parameters), factory, plugin.describe != nullptr});
      });
    }

    void constructAll() {
      servicesBeingBuilt = this;
      for (auto& entry : entries_) {
        construct(entry);
      }
      servicesBeingBuilt = nullptr;
    }

    void* constructIfConfigured(std::type_info const& interface) {
      auto* entry = find(interface);
      return entry != nullptr ? construct(*entry) : nullptr;
    }

    std::vector<std::string> names() const {
      std::vector<std::string> names;
      names.reserve(entries_.size());
      for (auto const& entry : entries_) {
        names.push_back(entry.name);
      }
      return names;
    }

  private:
    struct Entry {
      std::string name;
      edm::ParameterSet parameters;
      ServiceFactory const* factory;
      bool validated;
      std::shared_ptr<void> instance = nullptr;
      // Kept so that a service that catches it cannot hide the failure of the one it asked for.
      std::exception_ptr failure = nullptr;
    };

    Entry* find(std::type_info const& interface) {
      for (auto& entry : entries_) {
        if (*entry.factory->interface == interface) {
          return &entry;
        }
      }
      return nullptr;
    }

    void* construct(Entry& entry) {
      if (!entry.instance && !entry.failure) {
        refuseCycle(entry.name);
        underConstruction_.push_back(entry.name);
        try {
          inContext("Constructing the", entry.name, [&] { instantiate(entry); });
        } catch (...) {
          entry.failure = std::current_exception();
        }
        underConstruction_.pop_back();
      }
      if (entry.failure) {
        std::rethrow_exception(entry.failure);
      }
      return entry.instance.get();
    }

    void instantiate(Entry& entry) {
      trackReads(entry.parameters);
      MissedParameters missed;
      entry.instance = entry.factory->make(entry.parameters, registry_);
      completed_.push_back(&entry);
      registry_.hasStatefulService |= entry.factory->mayKeepEventState;
      serviceCell(*entry.factory->interface) = entry.instance.get();
      if (!entry.validated) {
        missed.refuseIn(entry.parameters);
        for (auto const& parameter : unreadParameters(entry.parameters)) {
          edm::LogWarning("UnreadParameter")
              << "The service " << entry.name << " did not read its parameter '" << parameter << "' when constructed.";
        }
      }
    }

    void refuseCycle(std::string const& name) const {
      auto const start = std::find(underConstruction_.begin(), underConstruction_.end(), name);
      if (start != underConstruction_.end()) {
        throw edm::Exception(edm::errors::LogicError)
            << "Services need each other in their constructors: " << join({start, underConstruction_.end()}, " -> ")
            << " -> " << name << '.';
      }
    }

    edm::ActivityRegistry& registry_;
    std::vector<BuiltIn> builtIn_;
    std::vector<Entry> entries_;
    std::vector<Entry*> completed_;
    std::vector<std::string> underConstruction_;
  };

  ServiceSet::ServiceSet(std::vector<edm::ParameterSet> configurations,
                         edm::ActivityRegistry& registry,
                         std::vector<BuiltIn> builtIn)
      : services_{std::make_unique<Services>(registry, std::move(builtIn))} {
    for (auto& parameters : configurations) {
      services_->add(std::move(parameters));
    }
    services_->constructAll();
  }

  ServiceSet::~ServiceSet() = default;

  std::atomic<void*>& serviceCell(std::type_info const& interface) {
    static std::mutex mutex;
    // Never freed, since static destructors may still ask for services.
    static auto& cells = *new std::map<std::type_index, std::atomic<void*>>;
    std::scoped_lock const lock{mutex};
    return cells[interface];
  }

  void* constructServiceEarly(std::type_info const& interface) {
    return servicesBeingBuilt != nullptr ? servicesBeingBuilt->constructIfConfigured(interface) : nullptr;
  }

  void throwServiceNotFound(std::type_info const& interface) {
    edm::Exception error{edm::errors::NotFound};
    error << "No service provides " << typeName(interface) << ". ";
    if (auto const* services = liveServices.load()) {
      auto const names = services->names();
      error << "Add one to the configuration with process.add_(cms.Service(...)). The job has "
            << (names.empty() ? "no services" : join(names)) << '.';
    } else {
      error << "Services exist only while a job runs.";
    }
    error.raise();
  }

}  // namespace septum::internal
