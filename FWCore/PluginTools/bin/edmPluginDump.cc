#include "FWCore/PluginManager/interface/detail/Inventory.h"
#include "FWCore/PluginTools/bin/Tool.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmPluginDump [-f | -a]
Lists the plugins that are built, by category, without loading them.
  -f, --files      show each plugin's library
  -a, --all_files  show every library that defines it
)";

  void dump(int argc, char** argv) {
    bool firstFile = false;
    bool allFiles = false;
    auto const rest =
        parseOptions(argc, argv, {{"files", no_argument, nullptr, 'f'}, {"all_files", no_argument, nullptr, 'a'}},
                     [&](int letter, char const*) { (letter == 'f' ? firstFile : allFiles) = true; });
    if (!rest.empty()) {
      throw UsageError{"unexpected argument '" + rest.front() + "'"};
    }
    auto const index = currentPluginIndex();
    IndexedPlugin const* previous = nullptr;
    for (auto const& plugin : index.plugins) {
      bool const newCategory = previous == nullptr || previous->category != plugin.category;
      bool const newName = newCategory || previous->name != plugin.name;
      if (newCategory) {
        print("Category " + plugin.category + ":\n");
      }
      if (newName) {
        print("  " + plugin.name + '\n');
      }
      if (allFiles || (firstFile && newName)) {
        print("    " + plugin.library.path + '\n');
      }
      previous = &plugin;
    }
    if (!index.gaps.empty()) {
      throw cms::Exception("PluginIndexError", index.gaps.front());
    }
  }
}  // namespace

int main(int argc, char** argv) { return runTool(argc, argv, usage, dump); }
