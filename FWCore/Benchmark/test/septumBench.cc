#include <algorithm>
#include <iomanip>
#include <iostream>
#include <stdexcept>

#include "FWCore/Benchmark/test/Client.h"
#include "FWCore/CallLog/interface/detail/Layers.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/detail/Names.h"

namespace {

  using namespace septum::internal;
  using Options = std::map<std::string, std::string>;

  BenchmarkEntry const& entryOf(std::string const& name) {
    if (auto const names = pluginNames(benchmarkCategory); std::ranges::find(names, name) == names.end())
      throw std::invalid_argument("There is no benchmark '" + name + "'; septum bench -h lists them, and an area's " +
                                  "need --area." + didYouMean(name, names));
    return *static_cast<BenchmarkEntry const*>(findPlugin(benchmarkCategory, name).maker);
  }

  /// Which options exist is known only once the benchmark runs, so all but two are simply given a value.
  Options parse(std::vector<std::string> const& words) {
    Options options;
    for (auto word = words.begin(); word != words.end(); ++word) {
      auto const start = word->find_first_not_of('-');
      if (start == 0 || start == std::string::npos)
        throw std::invalid_argument("'" + *word + "' is not an option. See septum bench -h.");
      auto const equals = word->find('=');
      std::string const name = word->substr(start, equals - start);
      if (name == "h" || name == "help" || name == "json")
        options[name == "h" ? "help" : name];
      else if (equals != std::string::npos)
        options[name] = word->substr(equals + 1);
      else if (word + 1 != words.end())
        options[name] = *++word;
      else
        throw std::invalid_argument(*word + " needs a value.");
    }
    return options;
  }

  void printHelp(std::vector<std::string> const& names) {
    std::cout << "Usage: septum bench -f NAME [-i CALLS] [--warm-up CALLS] [--json] [the benchmark's own options]\n\n"
                 "Benchmarks:\n";
    for (auto const& name : names) {
      char const* const summary = entryOf(name).summary;  // first, since it may throw
      std::cout << "  " << std::left << std::setw(16) << name << ' ' << summary << '\n';
    }
  }

  void run(Options options) {
    if (options.contains("help") || options.empty())
      return printHelp(options.contains("f") ? Words{options["f"]} : pluginNames(benchmarkCategory));
    bool const wantsJson = options.erase("json") > 0;
    auto const chosen = options.extract("f");
    if (!chosen)
      throw std::invalid_argument("Name a benchmark with -f; septum bench -h lists them.");
    Client client(options);
    entryOf(chosen.mapped()).run(client);
    if (!client.hasFigures())
      throw std::runtime_error("'" + chosen.mapped() + "' measured nothing: it must call measure or report.");
    if (wantsJson)
      client.printJson(std::cout, chosen.mapped());
    else
      client.printTable(std::cout);
  }

}  // namespace

int main(int argc, char** argv) {
  try {
    stopBenchLinesIfReplaying(argc, argv);
    run(parse({argv + 1, argv + argc}));
    if (!std::cout.flush())
      throw std::runtime_error("The output could not be written.");
    return 0;
  } catch (cms::Exception const& error) {
    std::cerr << "septum bench: " << error.message() << '\n';
  } catch (std::exception const& error) {
    std::cerr << "septum bench: " << error.what() << '\n';
  }
  return 1;
}
