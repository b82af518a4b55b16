#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/PluginManager/interface/detail/Registry.h"

namespace edmplugin {
  struct PluginInfo {
    std::string name_;
  };

  template <class Signature>
  class PluginFactory;

  /// Makes objects derived from Base by name, loading the library that defines them.
  template <class Base, class... Args>
  class PluginFactory<Base*(Args...)> {
    using Make = std::unique_ptr<Base> (*)(Args...);

  public:
    static PluginFactory* get() {
      static PluginFactory factory;
      return &factory;
    }

    /// Throws `PluginNotFound` for an unknown name.
    std::unique_ptr<Base> create(std::string const& name, Args... args) const {
      auto const& entry = septum::internal::findPlugin(category(), name);
      return (*static_cast<Make const*>(entry.maker))(std::forward<Args>(args)...);
    }

    /// Returns null for an unknown name.
    std::unique_ptr<Base> tryToCreate(std::string const& name, Args... args) const {
      return septum::internal::pluginExists(category(), name) ? create(name, std::forward<Args>(args)...) : nullptr;
    }

    std::vector<PluginInfo> available() const {
      std::vector<PluginInfo> plugins;
      for (auto& name : septum::internal::pluginNames(category())) {
        plugins.push_back({std::move(name)});
      }
      return plugins;
    }

    /// Defined by EDM_REGISTER_PLUGINFACTORY.
    std::string const& category() const;

    /// A static object of this type registers T; DEFINE_EDM_PLUGIN makes one.
    template <class T>
    class PMaker {
    public:
      explicit PMaker(std::string const& name) : registration_{get()->category(), name, {&make_, nullptr, ""}} {}

    private:
      static std::unique_ptr<Base> make(Args... args) { return std::make_unique<T>(std::forward<Args>(args)...); }
      static constexpr Make make_ = &make;
      septum::internal::PluginRegistration registration_;
    };
  };
}  // namespace edmplugin

/// Goes in one source file of the library that declares the factory, outside any namespace.
#define EDM_REGISTER_PLUGINFACTORY(Factory, categoryName) \
  template <>                                             \
  std::string const& Factory::category() const {          \
    static std::string const name{categoryName};          \
    return name;                                          \
  }                                                       \
  static_assert(true)

#define DEFINE_EDM_PLUGIN(Factory, Type, name) static Factory::PMaker<Type> const SEPTUM_UNIQUE_NAME(edmPlugin)(name)
