#include <array>
#include <chrono>
#include <string>
#include <vector>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Services/plugins/UnsupportedOptions.h"

namespace {

  // Each of these adds one argument of a signal to its line.

  void describe(edm::LogAbsolute& line, edm::service::SystemBounds const& bounds) {
    line << " threads=" << bounds.maxNumberOfThreads() << " streams=" << bounds.maxNumberOfStreams();
  }

  void describe(edm::LogAbsolute& line, edm::ProcessContext const& process) {
    line << " process=" << process.processName();
  }

  void describe(edm::LogAbsolute& line, edm::ModuleDescription const& module) {
    line << " module=" << module.moduleName() << ':' << module.moduleLabel();
  }

  void describe(edm::LogAbsolute& line, edm::ModuleCallingContext const& call) {
    describe(line, *call.moduleDescription());
  }

  void describe(edm::LogAbsolute& line, unsigned batchSize) { line << " events=" << batchSize; }

  void describe(edm::LogAbsolute& line, edm::StreamID stream) { line << " stream=" << stream.value(); }

  void describe(edm::LogAbsolute& line, edm::StreamContext const& stream) {
    describe(line, stream.streamID());
    using enum edm::StreamContext::Transition;
    if (stream.transition() != kBeginStream && stream.transition() != kEndStream) {
      line << " run=" << stream.eventID().run();
    }
    if (auto const kind = stream.transition();
        kind == kBeginLuminosityBlock || kind == kEvent || kind == kEndLuminosityBlock) {
      line << " lumi=" << stream.eventID().luminosityBlock();
    }
    if (stream.transition() == kEvent) {
      line << " event=" << stream.eventID().event();
    }
  }

  void describe(edm::LogAbsolute& line, edm::GlobalContext const& global) {
    using enum edm::GlobalContext::Transition;
    line << " run=" << global.luminosityBlockID().run();
    if (global.transition() == kBeginLuminosityBlock || global.transition() == kEndLuminosityBlock) {
      line << " lumi=" << global.luminosityBlockID().luminosityBlock();
    }
  }

  void describe(edm::LogAbsolute& line, edm::PathContext const& path) { line << " path=" << path.pathName(); }

  void describe(edm::LogAbsolute& line, edm::HLTPathStatus const& status) {
    constexpr std::array states{"ready", "pass", "fail", "exception"};
    line << " status=" << states[status.state()];
  }

  // Prints a line for each signal.
  class Tracer {
  public:
    static constexpr bool keepsNothingForEvents = true;

    Tracer(edm::ParameterSet const& config, edm::ActivityRegistry& registry)
        : indentation_{config.getUntrackedParameter<std::string>("indention")},
          timeStamps_{config.getUntrackedParameter<bool>("printTimestamps")} {
      using septum::internal::warnOfUnsupported;
      warnOfUnsupported<bool>("Tracer", config, {"dumpPathsAndConsumes", "dumpEventSetupInfo", "dumpNonModuleContext"});
      warnOfUnsupported<std::vector<std::string>>("Tracer", config, {"dumpContextForLabels"});
      warnOfUnsupported<std::string>("Tracer", config, {"fileName"});

      registry.watchPreallocate(printer(1, "preallocate:"));
      registry.watchJobSuccess(printer(1, "job succeeded"));

#define TRACE(Signal, depth, activity)                              \
  registry.watchPre##Signal(printer(depth, "starting: " activity)); \
  registry.watchPost##Signal(printer(depth, "finished: " activity))

      TRACE(ModuleConstruction, 2, "construction");
      TRACE(BeginJob, 1, "begin job");
      TRACE(ModuleBeginJob, 2, "beginJob");
      TRACE(ModuleBeginStream, 2, "beginStream");
      TRACE(GlobalBeginRun, 1, "global begin run");
      TRACE(StreamBeginRun, 1, "stream begin run");
      TRACE(ModuleStreamBeginRun, 2, "streamBeginRun");
      TRACE(GlobalBeginLumi, 1, "global begin lumi");
      TRACE(StreamBeginLumi, 1, "stream begin lumi");
      TRACE(ModuleStreamBeginLumi, 2, "streamBeginLuminosityBlock");
      TRACE(SourceEvent, 2, "source event");
      TRACE(Event, 2, "event");
      TRACE(PathEvent, 3, "path");
      TRACE(ModuleEventAcquire, 4, "acquire");
      TRACE(ModuleBatch, 4, "batch");
      TRACE(ModuleEvent, 4, "module");
      TRACE(StreamEndLumi, 1, "stream end lumi");
      TRACE(ModuleStreamEndLumi, 2, "streamEndLuminosityBlock");
      TRACE(GlobalEndLumi, 1, "global end lumi");
      TRACE(StreamEndRun, 1, "stream end run");
      TRACE(ModuleStreamEndRun, 2, "streamEndRun");
      TRACE(GlobalEndRun, 1, "global end run");
      TRACE(ModuleEndStream, 2, "endStream");
      TRACE(ModuleEndJob, 2, "endJob");
      TRACE(EndJob, 1, "end job");
#undef TRACE
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<std::string>("indention", "++")->setComment("Starts a line, once for each level.");
      description.addUntracked("printTimestamps", false)->setComment("Start each line with the seconds so far.");
      description.addUntracked("useMessageLogger", true)->setComment("Ignored: the trace always goes to the log.");
      for (auto const* name : {"dumpPathsAndConsumes", "dumpEventSetupInfo", "dumpNonModuleContext"}) {
        description.addUntracked(name, false)->setComment("Not supported.");
      }
      description.addUntracked("dumpContextForLabels", std::vector<std::string>{})->setComment("Not supported.");
      description.addUntracked("fileName", std::string{})->setComment("Not supported.");
      descriptions.add("Tracer", description);
    }

  private:
    struct Printer {
      Tracer const* tracer;
      int depth;
      char const* text;

      void operator()(auto const&... arguments) const {
        auto line = tracer->startLine(depth, text);
        (describe(line, arguments), ...);
      }
    };

    Printer printer(int depth, char const* text) const { return {this, depth, text}; }

    edm::LogAbsolute startLine(int depth, char const* text) const {
      edm::LogAbsolute line{"Tracer"};
      if (timeStamps_) {
        line.format("{:.6f} ", std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count());
      }
      for (int level = 0; level < depth; ++level) {
        line << indentation_;
      }
      line << ' ' << text;
      return line;
    }

    std::string const indentation_;
    bool const timeStamps_;
    std::chrono::steady_clock::time_point const start_ = std::chrono::steady_clock::now();
  };

}  // namespace

DEFINE_FWK_SERVICE(Tracer);
