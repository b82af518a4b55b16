// Registers the benchmark. The work is done in the package's Python, which prints a line for each figure.
#include <cstdio>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"

namespace {

  std::string quotedForShell(std::string const& word) {
    std::string quoted = "'";
    for (char const letter : word)
      quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
  }

  std::string outputOf(std::string const& command) {
    std::FILE* const pipe = ::popen(command.c_str(), "r");
    std::string output;
    for (int letter = 0; pipe && (letter = std::fgetc(pipe)) != EOF;)
      output += static_cast<char>(letter);
    if (!pipe || ::pclose(pipe) != 0)
      throw std::runtime_error("'real-data' failed.");
    return output;
  }

  /// The line has the members of a Figure in their order, with tabs between them.
  septum::Benchmark::Figure figureOf(std::string const& line) {
    std::istringstream cells(line);
    auto const text = [&] {
      std::string cell;
      std::getline(cells, cell, '\t');
      return cell;
    };
    auto const number = [&] {
      std::string const cell = text();
      return cell.empty() ? std::nullopt : std::optional(std::stod(cell));
    };
    return {text(), number(), text(), number(), number(), text()};
  }

  void realData(septum::Benchmark& bench) {
    std::string command = R"(exec "$SEPTUM_PYTHON" -P -m HeterogeneousTest.RealData.benchmark)";
    auto const pass = [&](std::string const& name, std::string const& value) {
      command += ' ' + quotedForShell("--" + name + '=' + value);
    };
    long const events = bench.integer("events", 40'000'000, 1000, 1'000'000'000);
    pass("events", std::to_string(events));
    pass("row-group", std::to_string(bench.integer("row-group", 1 << 20, 100, 1 << 24)));
    pass("threads", std::to_string(bench.integer("threads", 0, 1, 1024)));
    pass("seconds", std::to_string(bench.integer("seconds", 4, 1, 3600)));
    pass("rounds", std::to_string(bench.integer("rounds", 3, 1, 100)));
    for (char const* name : {"only", "jobs", "folder"})
      pass(name, bench.text(name, ""));
    // This refuses a misspelt option, before minutes of work.
    bench.report({"Events in a file", static_cast<double>(events)});

    std::istringstream lines(outputOf(command));
    for (std::string line; std::getline(lines, line);)
      bench.report(figureOf(line));
  }

}  // namespace

SEPTUM_BENCHMARK("real-data",
                 "a trijet analysis from Parquet; --only takes some of peer,scaling,lumis,one,services,output,crowded,"
                 "instructions, and --jobs of device,global,stream; --events, --row-group, --threads, --seconds, "
                 "--rounds; --folder keeps the files",
                 realData);
