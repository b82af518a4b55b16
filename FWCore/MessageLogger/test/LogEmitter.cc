#include <string>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"

// For each event, logs "<kind> <label> <event number>" once for each of `kinds`, on as many `lines`.
class LogEmitter : public edm::global::EDAnalyzer<> {
public:
  explicit LogEmitter(edm::ParameterSet const& config)
      : label_{config.getParameter<std::string>("@module_label")},
        kinds_{config.getParameter<std::vector<std::string>>("kinds")},
        category_{config.getUntrackedParameter<std::string>("category", "Cat")},
        lines_{config.getUntrackedParameter("lines", 1)} {
    edm::LogInfo("Lifetime") << "constructed";
  }

  void endJob() override { edm::LogInfo("Lifetime") << "ended"; }

  void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
    for (auto const& kind : kinds_) {
      auto const write = [&](auto& log) {
        for (int line = 0; line < lines_; ++line) {
          log << (line > 0 ? "\n" : "") << kind << ' ' << label_ << ' ' << event.id().event();
        }
      };
      IfLogDebug(kind == "Debug", category_).log(write);
      IfLogTrace(kind == "Trace", category_).log(write);
      logIf<edm::LogInfo>(kind == "Info", write);
      logIf<edm::LogVerbatim>(kind == "Verbatim", write);
      logIf<edm::LogWarning>(kind == "Warning", write);
      logIf<edm::LogPrint>(kind == "Print", write);
      logIf<edm::LogError>(kind == "Error", write);
      logIf<edm::LogProblem>(kind == "Problem", write);
      logIf<edm::LogSystem>(kind == "System", write);
      logIf<edm::LogAbsolute>(kind == "Absolute", write);
    }
  }

private:
  template <class Log, class F>
  void logIf(bool wanted, F const& write) const {
    if (wanted) {
      Log{category_}.log(write);
    }
  }

  std::string label_;
  std::vector<std::string> kinds_;
  std::string category_;
  int lines_;
};

DEFINE_FWK_MODULE(LogEmitter);
