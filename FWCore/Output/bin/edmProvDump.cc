#include "FWCore/Output/bin/Listing.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmProvDump [options] FILE
Shows a file's format version, and for each process that made it, its products and its configuration.

  -b, --brief  leaves the configurations out
)";

  void dump(int argc, char** argv) {
    bool isBrief = false;
    auto const file = openOnlyArgument(
        parseOptions(argc, argv, {{"brief", no_argument, nullptr, 'b'}}, [&](int, char const*) { isBrief = true; }));
    auto const description = readDescription(*file);
    if (!description)
      throw std::runtime_error("'" + file->path() + "' has no provenance: PoolOutputModule did not write it");

    print("Format version: " + std::to_string(description->formatVersion) + '\n');
    if (description->isIncomplete)
      print("Incomplete: a signal cut its job short\n");
    print("Compression: " + description->compressionAlgorithm + ' ' + std::to_string(description->compressionLevel) +
          '\n');
    print("Events: " + std::to_string(file->entries()) + '\n');
    for (auto const branch : {edm::InLumi, edm::InRun})
      print(tableNames[branch] + (": " + std::to_string(openSideTable(*file, tableNames[branch])->entries())) + '\n');
    print("Processing History:\n");
    for (StoredProcess const& process : description->processes)
      print("  " + process.name + " (" + process.id + ")\n");
    for (StoredProcess const& process : description->processes) {
      print("\nProcess " + process.name + " (" + process.id + ")\nProducts:\n");
      for (StoredProduct const& product : description->products)
        if (product.process == process.name)
          print("  " + product.name() + " in " + product.table + ", made by " + product.plugin + '\n');
      if (!isBrief)
        print("Configuration:\n" + process.configuration + '\n');
    }
  }
}  // namespace

int main(int argc, char** argv) { return runTool(argc, argv, usage, &dump); }
