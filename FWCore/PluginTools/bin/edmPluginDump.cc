#include <iostream>

#include "FWCore/CommandLine/interface/Tool.h"
#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/Utilities/interface/Exception.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmPluginDump [-f | -a]
Lists the plugins that are built, by category, without loading them.
)";

  void dump(std::vector<std::string> const& rest, bool firstFile, bool allFiles) {
    if (!rest.empty()) {
      throw UsageError{"unexpected argument '" + rest.front() + "'"};
    }
    auto const index = currentPluginIndex();
    IndexedPlugin const* previous = nullptr;
    for (auto const& plugin : index.plugins) {
      bool const newCategory = previous == nullptr || previous->category != plugin.category;
      bool const newName = newCategory || previous->name != plugin.name;
      if (newCategory) {
        std::cout << "Category " + plugin.category + ":\n";
      }
      if (newName) {
        std::cout << "  " + plugin.name + '\n';
      }
      if (allFiles || (firstFile && newName)) {
        std::cout << "    " + plugin.library.path + '\n';
      }
      previous = &plugin;
    }
    if (!index.gaps.empty()) {
      throw cms::Exception("PluginIndexError", index.gaps.front());
    }
  }
}  // namespace

int main(int argc, char** argv) {
  bool firstFile = false, allFiles = false;
  po::options_description options;
  options.add_options()("files,f", po::bool_switch(&firstFile), "show each plugin's library");
  options.add_options()("all_files,a", po::bool_switch(&allFiles), "show every library that defines it");
  return runTool(argc, argv, usage, options, [&](auto const& rest) { dump(rest, firstFile, allFiles); });
}
