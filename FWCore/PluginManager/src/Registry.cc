#include "FWCore/PluginManager/interface/detail/Registry.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/PluginManager/src/TableClash.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {
  namespace {
    struct Registered {
      PluginEntry entry;
      void const* address;
    };
    using Key = std::pair<std::string, std::string>;

    // Libraries register while the dynamic loader holds its own lock, so `tableMutex` is never held across a call to
    // the loader. `lookupMutex` is recursive because a library's initialisation may itself look plugins up.
    struct State {
      std::mutex tableMutex;
      std::multimap<Key, Registered> table;

      std::recursive_mutex lookupMutex;
      std::string backend = std::getenv("SEPTUM_BACKEND") != nullptr ? std::getenv("SEPTUM_BACKEND") : "cpu";
      std::function<void()> onFirstLoad;
      std::optional<PluginIndex> index;
      std::map<Key, PluginEntry const*> resolved;  // Asking the loader about an address is slow.
    };

    State& state() {
      static auto* const instance = new State;  // Never destroyed: entries are used until the process ends.
      return *instance;
    }

    /// The caller holds `lookupMutex`.
    PluginIndex const& index() {
      auto& cached = state().index;
      if (!cached) {
        cached = readPluginIndex(state().backend);
      }
      return *cached;
    }

    /// Entries are never removed or changed, so the pointers stay good.
    template <class Predicate>
    std::vector<std::pair<Key const, Registered> const*> registeredFrom(Key const& first, Predicate goesOn) {
      std::scoped_lock const lock{state().tableMutex};
      std::vector<std::pair<Key const, Registered> const*> found;
      for (auto at = state().table.lower_bound(first); at != state().table.end() && goesOn(at->first); ++at) {
        found.push_back(&*at);
      }
      return found;
    }

    auto registeredAs(Key const& key) {
      return registeredFrom(key, [&key](Key const& other) { return other == key; });
    }

    link_map const* libraryOf(Registered const& plugin) {
      Dl_info unused;
      void* library = nullptr;
      dladdr1(plugin.address, &unused, &library, RTLD_DL_LINKMAP);
      return static_cast<link_map const*>(library);
    }

    std::string explainLoaderError(std::string const& error) {
      constexpr std::string_view marker = "undefined symbol: ";
      auto const at = error.find(marker);
      if (at == std::string::npos) {
        return error + '\n' + rebuildAdvice;
      }
      auto symbol = error.substr(at + marker.size());
      if (char* const readable = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)) {
        symbol = symbol.starts_with("_Z") ? readable : symbol;
        std::free(readable);
      }
      return error.substr(0, at + marker.size()) + symbol +
             "\nIt is declared but defined nowhere, or its package lacks a <use> in BuildFile.xml, or a library has " +
             "changed since the last 'septum build'.";
    }

    void* openLibrary(std::string const& path) {
      // RTLD_NOW reports a missing symbol here, and not by killing the job at its first use.
      void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE);
      if (handle == nullptr) {
        throw cms::Exception("PluginLibraryLoadError") << "cannot load " << path << ":\n"
                                                       << explainLoaderError(dlerror());
      }
      return handle;
    }

    [[noreturn]] void refuseDuplicate(Key const& key, std::vector<std::string> const& places) {
      throw cms::Exception("MultiplePlugins")
          << "the plugin '" << key.second << "' is defined more than once, in:\n  " << join(places, "\n  ")
          << "\nRename or remove all but one, and run 'septum build'.";
    }

    [[noreturn]] void refuseStale(IndexedPlugin const& plugin, char const* fault) {
      throw cms::Exception("PluginIndexError") << "the plugin index is stale: it places '" << plugin.name << "' in "
                                               << plugin.library.path << ", which " << fault << ". " << rebuildAdvice;
    }

    void load(IndexedPlugin const& plugin) {
      if (access(plugin.library.path.c_str(), F_OK) != 0) {
        refuseStale(plugin, "does not exist");
      }
      if (plugin.library.variant != "host" && state().onFirstLoad) {
        std::exchange(state().onFirstLoad, nullptr)();
      }
      openLibrary(plugin.library.path);
      refuseClashingTables();
      if (registeredAs({plugin.category, plugin.name}).empty()) {
        refuseStale(plugin, "does not define it");
      }
    }

    bool isInProgram(Registered const& plugin) {
      auto const* library = libraryOf(plugin);
      return library == nullptr || *library->l_name == '\0';
    }

    /// Goes by the index even if the plugin is loaded already, so that a clash does not depend on the order of loading.
    void loadFromIndex(Key const& key, bool isLoaded) {
      auto const listed = index().find(key.first, key.second);
      if (listed.size() > 1) {
        std::vector<std::string> places;
        for (auto const* plugin : listed) {
          places.push_back(plugin->library.path + " (package " + plugin->library.package + ")");
        }
        refuseDuplicate(key, places);
      }
      if (isLoaded) {
        return;
      }
      if (listed.empty()) {
        throw cms::Exception("PluginNotFound")
            << explainAbsence(index(), state().backend, key.first, key.second, pluginNames(key.first));
      }
      load(IndexedPlugin{*listed.front()});  // A copy, in case loading changes the back end and with it the index.
    }
  }  // namespace

  PluginRegistration::PluginRegistration(std::string_view category, std::string_view name, PluginEntry entry) {
    std::scoped_lock const lock{state().tableMutex};
    state().table.emplace(Key{category, name}, Registered{entry, this});
  }

  PluginEntry const& findPlugin(std::string_view category, std::string_view name) {
    Key const key{category, name};
    std::scoped_lock const lock{state().lookupMutex};
    if (auto const known = state().resolved.find(key); known != state().resolved.end()) {
      return *known->second;
    }
    auto found = registeredAs(key);
    if (found.empty() || !isInProgram(found.front()->second)) {
      loadFromIndex(key, !found.empty());
      found = registeredAs(key);
      if (found.size() > 1) {
        std::vector<std::string> places;
        for (auto const* plugin : found) {
          places.emplace_back(isInProgram(plugin->second) ? "this program" : libraryOf(plugin->second)->l_name);
        }
        refuseDuplicate(key, places);
      }
    }
    return *state().resolved.emplace(key, &found.front()->second.entry).first->second;
  }

  bool pluginExists(std::string_view category, std::string_view name) {
    std::scoped_lock const lock{state().lookupMutex};
    return !registeredAs(Key{category, name}).empty() || !index().find(category, name).empty();
  }

  std::vector<std::string> pluginNames(std::string_view category) {
    std::scoped_lock const lock{state().lookupMutex};
    auto names = index().names(category);
    for (auto const* plugin :
         registeredFrom(Key{category, ""}, [&](Key const& key) { return key.first == category; })) {
      names.push_back(plugin->first.second);
    }
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
  }

  void usePluginBackend(std::string name, std::function<void()> onFirstLoad) {
    std::scoped_lock const lock{state().lookupMutex};
    if (name != state().backend) {
      state().index.reset();
    }
    state().backend = std::move(name);
    state().onFirstLoad = std::move(onFirstLoad);
  }

  std::string pluginBackend() {
    std::scoped_lock const lock{state().lookupMutex};
    return state().backend;
  }

  PluginIndex currentPluginIndex() {
    std::scoped_lock const lock{state().lookupMutex};
    return index();
  }

  std::vector<LoadedPlugin> loadPluginLibrary(std::string const& path) {
    link_map* library = nullptr;
    dlinfo(openLibrary(path), RTLD_DI_LINKMAP, static_cast<void*>(&library));
    std::vector<LoadedPlugin> plugins;
    for (auto const* plugin : registeredFrom({}, [](Key const&) { return true; })) {
      auto const& [key, registered] = *plugin;
      if (libraryOf(registered) != library) {
        continue;
      }
      if (!plugins.empty() && Key{plugins.back().category, plugins.back().name} == key) {
        refuseDuplicate(key, {path});
      }
      plugins.push_back({key.first, key.second, registered.entry});
    }
    return plugins;
  }
}  // namespace septum::internal
