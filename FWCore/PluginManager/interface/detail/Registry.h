#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace edm {
  class ConfigurationDescriptions;
}

#define SEPTUM_PASTE_TOKENS(left, right) left##right
#define SEPTUM_PASTE(left, right) SEPTUM_PASTE_TOKENS(left, right)
#define SEPTUM_UNIQUE_NAME(prefix) SEPTUM_PASTE(prefix, __COUNTER__)

// All of this may be called from any thread.
namespace septum::internal {
  inline constexpr char const* moduleCategory = "CMS EDM Framework Module";
  inline constexpr char const* sourceCategory = "CMS EDM Framework InputSource";
  inline constexpr char const* serviceCategory = "CMS EDM Framework Service";
  inline constexpr char const* esProducerCategory = "CMS EDM Framework ESModule";
  inline constexpr char const* esSourceCategory = "CMS EDM Framework ESSource";

  using Describer = void (*)(edm::ConfigurationDescriptions&);

  struct PluginEntry {
    void const* maker;   ///< Its meaning belongs to the category.
    Describer describe;  ///< Null without fillDescriptions.
    char const* kind;    ///< The Python class ("EDProducer", "Service", ...); empty for users' factories.
  };

  template <class T>
  constexpr Describer describerOf() {
    if constexpr (requires(edm::ConfigurationDescriptions& descriptions) { T::fillDescriptions(descriptions); }) {
      return [](edm::ConfigurationDescriptions& descriptions) { T::fillDescriptions(descriptions); };
    } else {
      return nullptr;
    }
  }

  /// Must be a static object: its address tells which library holds the plugin.
  struct PluginRegistration {
    PluginRegistration(std::string_view category, std::string_view name, PluginEntry);
  };

  /// Loads the plugin's library, unless the plugin is in the process already. Throws `PluginNotFound`, with the nearest
  /// name; or, if the index or the library is at fault, an exception that says how.
  PluginEntry const& findPlugin(std::string_view category, std::string_view name);

  /// Whether `findPlugin` would know the name. Loads nothing.
  bool pluginExists(std::string_view category, std::string_view name);

  /// The sorted names of a category. Loads nothing.
  std::vector<std::string> pluginNames(std::string_view category);

  /// Chooses whose libraries are loaded beside the host's; until then, SEPTUM_BACKEND or "cpu".
  /// `onFirstLoad` runs just before the first of them is loaded, and may look plugins up.
  void usePluginBackend(std::string name, std::function<void()> onFirstLoad = {});
}  // namespace septum::internal
