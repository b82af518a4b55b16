#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "FWCore/PluginManager/interface/detail/Registry.h"

// Which plugins exist: in the build's index files, and in this process.
namespace septum::internal {
  struct IndexedLibrary {
    std::string path;
    std::string package;
    std::string variant;  ///< "host", or a back end.
  };

  struct IndexedPlugin {
    std::string category;
    std::string name;
    IndexedLibrary library;
  };

  struct PluginIndex {
    /// Of the host and one back end, without hidden packages; sorted by category, then name.
    std::vector<IndexedPlugin> plugins;
    /// Sentences on index files that are missing although their variant has been built.
    std::vector<std::string> gaps;

    std::vector<IndexedPlugin const*> find(std::string_view category, std::string_view name) const;
    std::vector<std::string> names(std::string_view category) const;
  };

  inline constexpr char const* rebuildAdvice = "Run 'septum build' to bring it up to date.";

  /// Reads the index files of the folders in SEPTUM_BUILD_PATH. Throws `PluginIndexError` if one is unusable.
  PluginIndex readPluginIndex(std::string const& backend);

  /// Why the index lacks a plugin, and what the user may have meant.
  std::string explainAbsence(PluginIndex const&,
                             std::string const& backend,
                             std::string_view category,
                             std::string_view name,
                             std::vector<std::string> const& knownNames);

  /// The index of the back end in use.
  PluginIndex currentPluginIndex();
  /// The back end that the job has chosen.
  std::string pluginBackend();

  struct LoadedPlugin {
    std::string category;
    std::string name;
    PluginEntry entry;
  };

  /// Loads a library for good. Returns the plugins that it defines itself, sorted; not those of libraries it needs.
  std::vector<LoadedPlugin> loadPluginLibrary(std::string const& path);
}  // namespace septum::internal
