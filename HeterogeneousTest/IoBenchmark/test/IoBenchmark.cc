#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDFilter.h"
#include "FWCore/Utilities/interface/FileInPath.h"
#include "FWCore/Utilities/interface/detail/Names.h"

/// The selection of the benchmark's skim.
class TwoMuonFilter : public edm::global::EDFilter<> {
public:
  explicit TwoMuonFilter(edm::ParameterSet const&) {}

private:
  bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
    return event.get(muons_) == 2;
  }

  edm::EDGetTokenT<unsigned> muons_ = consumes(edm::InputTag("source", "nMuon"));
};

DEFINE_FWK_MODULE(TwoMuonFilter);

namespace {
  /// measure.py does the work, and prints `name, value, unit, target` with tabs for each figure.
  void io(septum::Benchmark& bench) {
    // Through the environment, so that the shell reads none of it.
    auto const pass = [](char const* name, std::string const& value) { ::setenv(name, value.c_str(), 1); };
    auto const events = std::to_string(bench.integer("events", 10'000'000, 1000, 1'000'000'000));
    auto const rounds = std::to_string(bench.integer("rounds", 1, 1, 100));
    pass("IO_EVENTS", events);
    pass("IO_ROUNDS", rounds);
    pass("IO_THREADS", bench.text("threads", "1,2"));
    pass("IO_ONLY", bench.text("only", "dimuon,skim,wide,scaling"));
    pass("IO_FOLDER", bench.text("folder", ""));
    pass("IO_SCRIPT", edm::FileInPath("HeterogeneousTest/IoBenchmark/test/measure.py").fullPath());
    bench.describe("events", events);
    bench.describe("times", "wall time of the whole process, best of " + rounds);
    // This refuses a misspelt option, before minutes of work.
    bench.report({"Columns of the wide files", 1000});

    std::FILE* const script = ::popen(
        R"(exec "$SEPTUM_PYTHON" "$IO_SCRIPT" "$IO_EVENTS" "$IO_ROUNDS" "$IO_THREADS" "$IO_ONLY" "$IO_FOLDER")", "r");
    std::string output;
    for (int letter = 0; script && (letter = std::fgetc(script)) != EOF;)
      output += static_cast<char>(letter);
    if (!script || ::pclose(script) != 0)
      throw std::runtime_error("'io' failed.");
    for (auto const& line : septum::internal::split(output, '\n'))
      if (auto const cells = septum::internal::split(line, '\t'); cells.size() == 4)
        bench.report({cells[0], std::stod(cells[1]), cells[2],
                      cells[3].empty() ? std::nullopt : std::optional(std::stod(cells[3]))});
  }
}  // namespace

SEPTUM_BENCHMARK("io",
                 "files against RDataFrame; --events, --rounds, --threads 1,2, --folder keeps the files, --only takes "
                 "some of dimuon,skim,wide,scaling",
                 io);
