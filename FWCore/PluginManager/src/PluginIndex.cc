#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {
  namespace {
    constexpr std::string_view indexHeader = "septum-plugin-index 1";
    // Plugins of CMSSW's framework that configurations often name: a nearest name or a rebuild would not help.
    constexpr std::array unsupportedPlugins{"AdaptorConfig",
                                            "CPU",
                                            "EnableFloatingPointExceptions",
                                            "InitRootHandlers",
                                            "JobReportService",
                                            "PoolDBESSource",
                                            "ROCmMonitoringService",
                                            "SiteLocalConfigService",
                                            "TriggerResultsFilter"};

    [[noreturn]] void refuseIndex(std::string const& file, std::string const& fault) {
      throw cms::Exception("PluginIndexError")
          << "the plugin index " << file << ' ' << fault << ". Run 'septum build' to write it again.";
    }

    bool pathExists(std::string const& path) { return access(path.c_str(), F_OK) == 0; }

    bool holds(std::vector<std::string> const& names, std::string const& name) {
      return std::find(names.begin(), names.end(), name) != names.end();
    }

    auto keyOf(IndexedPlugin const& plugin) {
      return std::pair<std::string_view, std::string_view>{plugin.category, plugin.name};
    }

    class IndexReader {
    public:
      void readBuildFolder(std::string const& folder, std::string const& backend) {
        auto const hidden = packages_;
        bool readAny = false;
        for (auto const& variant : {std::string{"host"}, backend}) {
          auto const libraries = folder + '/' + variant + "/lib/";
          if (pathExists(libraries + "plugins.index")) {
            readFile(libraries, variant, hidden);
            readAny = true;
          } else if (pathExists(libraries)) {
            index_.gaps.push_back("The plugin index " + libraries + "plugins.index is missing.");
          }
        }
        // Going on would silently run installed plugins in the place of those that this folder hides.
        if (!readAny) {
          refuseIndex(folder + "/host/lib/plugins.index", "is missing");
        }
      }

      PluginIndex finish() {
        std::stable_sort(index_.plugins.begin(), index_.plugins.end(),
                         [](auto const& left, auto const& right) { return keyOf(left) < keyOf(right); });
        return std::move(index_);
      }

    private:
      void readFile(std::string const& libraries, std::string const& variant, std::vector<std::string> const& hidden) {
        auto const file = libraries + "plugins.index";
        std::ifstream stream{file};
        std::string line;
        if (!stream) {
          refuseIndex(file, std::string{"cannot be read: "} + std::strerror(errno));
        }
        if (!std::getline(stream, line)) {
          refuseIndex(file, "is empty");
        }
        if (line != indexHeader) {
          refuseIndex(file,
                      "is damaged or from another version: it does not start with '" + std::string{indexHeader} + "'");
        }
        IndexedLibrary library{"", "", variant};
        for (int number = 2; std::getline(stream, line); ++number) {
          auto const fields = split(line, '\t');
          if (stream.eof()) {
            refuseIndex(file, "is damaged: it is cut short in line " + std::to_string(number));
          } else if (fields.size() == 2 && fields[0] == "package") {
            library = {"", fields[1], variant};
            packages_.push_back(library.package);
          } else if (fields.size() == 2 && fields[0] == "library" && !library.package.empty()) {
            library.path = libraries + fields[1];
          } else if (fields.size() != 3 || fields[0] != "plugin" || library.path.empty()) {
            refuseIndex(file, "is damaged in line " + std::to_string(number));
          } else if (!holds(hidden, library.package)) {
            index_.plugins.push_back({fields[1], fields[2], library});
          }
        }
      }

      PluginIndex index_;
      std::vector<std::string> packages_;
    };

    std::string inWords(std::string_view category) {
      constexpr std::array<std::array<std::string_view, 2>, 5> words{{{moduleCategory, "a module"},
                                                                      {sourceCategory, "a source"},
                                                                      {serviceCategory, "a service"},
                                                                      {esProducerCategory, "an ESProducer"},
                                                                      {esSourceCategory, "an ESSource"}}};
      for (auto const& [known, text] : words) {
        if (known == category) {
          return std::string{text};
        }
      }
      return "a plugin of the factory '" + std::string{category} + "'";
    }

    std::string suggestion(std::string_view name, std::vector<std::string> const& knownNames) {
      for (auto const& known : knownNames) {
        if (known.ends_with("::" + std::string{name})) {
          return " Its name includes its namespace: '" + known + "'.";
        }
      }
      return didYouMean(name, knownNames);
    }

    std::vector<std::string> buildFolders() {
      char const* const variable = std::getenv("SEPTUM_BUILD_PATH");
      auto folders = split(variable != nullptr ? variable : "", ':');
      std::erase(folders, "");
      return folders;
    }

    std::set<std::string> builtBackends() {
      std::set<std::string> found;
      for (auto const& folder : buildFolders()) {
        std::error_code unreadable;
        for (auto const& variant : std::filesystem::directory_iterator(folder, unreadable)) {
          if (variant.path().filename() != "host" && pathExists(variant.path() / "lib/plugins.index")) {
            found.insert(variant.path().filename());
          }
        }
      }
      return found;
    }

    std::vector<std::string> otherBackendsWith(std::string const& backend,
                                               std::string_view category,
                                               std::string_view name) {
      std::vector<std::string> found;
      for (auto const& other : builtBackends()) {
        if (other != backend && !readPluginIndex(other).find(category, name).empty()) {
          found.push_back(other);
        }
      }
      return found;
    }
  }  // namespace

  std::vector<IndexedPlugin const*> PluginIndex::find(std::string_view category, std::string_view name) const {
    std::pair const key{category, name};
    std::vector<IndexedPlugin const*> found;
    auto at = std::partition_point(plugins.begin(), plugins.end(), [&](auto const& item) { return keyOf(item) < key; });
    for (; at != plugins.end() && keyOf(*at) == key; ++at) {
      found.push_back(&*at);
    }
    return found;
  }

  std::vector<std::string> PluginIndex::names(std::string_view category) const {
    std::vector<std::string> found;
    for (auto const& plugin : plugins) {
      if (plugin.category == category) {
        found.push_back(plugin.name);
      }
    }
    return found;
  }

  PluginIndex readPluginIndex(std::string const& backend) {
    auto const folders = buildFolders();
    if (folders.empty()) {
      return {{}, {"SEPTUM_BUILD_PATH is not set: start the program with 'septum run' or 'septum exec'."}};
    }
    IndexReader reader;
    for (auto const& folder : folders) {
      reader.readBuildFolder(folder, backend);
    }
    return reader.finish();
  }

  std::string explainAbsence(PluginIndex const& index,
                             std::string const& backend,
                             std::string_view category,
                             std::string_view name,
                             std::vector<std::string> const& knownNames) {
    auto const quoted = "'" + std::string{name} + "'";
    for (auto const& plugin : index.plugins) {
      if (plugin.name == name) {
        return quoted + " is " + inWords(plugin.category) + ", but is used as " + inWords(category) + '.';
      }
    }
    auto const absent = "cannot find " + inWords(category) + " named " + quoted + '.';
    // Without that index, whatever else is said of the plugin may be wrong.
    if (!index.gaps.empty()) {
      return absent + suggestion(name, knownNames) + '\n' + join(index.gaps, "\n") + ' ' + rebuildAdvice;
    }
    if (auto const others = otherBackendsWith(backend, category, name); !others.empty()) {
      return absent + " It is built only for " + join(others, " and ") + ", and the back end in use is " + backend +
             ". Choose another accelerator or, if its package allows, run 'septum build --backends " + backend + "'.";
    }
    if (std::ranges::count(unsupportedPlugins, name) > 0) {
      return absent + " This CMSSW plugin is not supported by Septum: see docs/compatibility.md.";
    }
    return absent + suggestion(name, knownNames) + '\n' +
           "If the plugin is new, check that its source file has a DEFINE_ macro for it, and run 'septum build' " +
           "(with --area for your own packages). edmPluginDump lists the plugins that are built.";
  }
}  // namespace septum::internal
