#include <iostream>

#include "FWCore/EventFormat/bin/Listing.h"
#include "FWCore/EventFormat/interface/ScopeTableReader.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmProvDump [options] FILE
Shows a file's format version, and for each process that made it, its products and its configuration.
)";

  void dump(std::vector<std::string> const& arguments, bool isBrief) {
    auto const file = openOnlyArgument(arguments);
    auto const description = readDescription(*file);
    if (!description)
      throw std::runtime_error("'" + file->path() + "' has no provenance: PoolOutputModule did not write it");

    std::cout << "Format version: " + std::to_string(description->formatVersion) + '\n';
    if (description->isIncomplete)
      std::cout << "Incomplete: a signal cut its job short\n";
    std::cout << "Compression: " + description->compressionAlgorithm + ' ' +
                     std::to_string(description->compressionLevel) + '\n';
    std::cout << "Events: " + std::to_string(file->entries()) + '\n';
    for (auto const branch : {edm::InLumi, edm::InRun})
      std::cout << tableNames[branch] +
                       (": " + std::to_string(ScopeTableReader(*file, description, branch).entries())) + '\n';
    std::cout << "Processing History:\n";
    for (StoredProcess const& process : description->processes)
      std::cout << "  " + process.name + " (" + process.id + ")\n";
    for (StoredProcess const& process : description->processes) {
      std::cout << "\nProcess " + process.name + " (" + process.id + ")\nProducts:\n";
      for (StoredProduct const& product : description->products)
        if (product.process == process.name)
          std::cout << "  " + product.name() + " in " + product.table + ", made by " + product.plugin + '\n';
      if (!isBrief)
        std::cout << "Configuration:\n" + process.configuration + '\n';
    }
  }
}  // namespace

int main(int argc, char** argv) {
  bool isBrief = false;
  po::options_description options;
  options.add_options()("brief,b", po::bool_switch(&isBrief), "leaves the configurations out");
  return runTool(argc, argv, usage, options, [&](auto const& arguments) { dump(arguments, isBrief); });
}
