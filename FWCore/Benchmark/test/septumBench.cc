#include <algorithm>
#include <boost/program_options.hpp>
#include <iomanip>
#include <iostream>
#include <stdexcept>

#include "FWCore/Benchmark/test/Client.h"
#include "FWCore/CallLog/interface/detail/Layers.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace {

  namespace po = boost::program_options;
  using namespace septum::internal;
  using Options = std::map<std::string, std::string>;

  BenchmarkEntry const& entryOf(std::string const& name) {
    if (auto const names = pluginNames(benchmarkCategory); std::ranges::find(names, name) == names.end())
      throw std::invalid_argument("There is no benchmark '" + name + "'; septum bench -h lists them, and an area's " +
                                  "need --area." + didYouMean(name, names));
    return *static_cast<BenchmarkEntry const*>(findPlugin(benchmarkCategory, name).maker);
  }

  /// Which options exist is known only once the benchmark runs, so every name that is given is declared, with a value.
  Options parse(Words const& words) {
    po::options_description known;
    known.add_options()("h", "")("help", "")("json", "");
    for (auto const& word : words)
      if (auto const start = word.find_first_not_of('-'); start != 0 && start != std::string::npos)
        if (auto const name = word.substr(start, word.find('=') - start); !known.find_nothrow(name, false))
          known.add_options()(name.c_str(), po::value<std::string>());
    using namespace po::command_line_style;
    auto const style = allow_long | long_allow_adjacent | long_allow_next | allow_long_disguise;
    Options options;
    auto const parsed = po::command_line_parser(words).options(known).style(style).run();
    for (auto const& given : parsed.options) {
      if (given.string_key.empty())
        throw std::invalid_argument("'" + given.value.front() + "' is not an option. See septum bench -h.");
      options[given.string_key == "h" ? "help" : given.string_key] = given.value.empty() ? "" : given.value.front();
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
