#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <map>
#include <mutex>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

namespace {

  using Clock = std::chrono::steady_clock;

  double secondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

  double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

  // A call's Pre and Post signals come on one thread, with no other module between them.
  thread_local Clock::time_point callStart;

  // Reports the wall time of each module call and event, and a summary.
  class Timing {
  public:
    static constexpr bool keepsNothingForEvents = true;

    Timing(edm::ParameterSet const& config, edm::ActivityRegistry& registry)
        : summaryOnly_{config.getUntrackedParameter<bool>("summaryOnly")},
          excessiveTime_{config.getUntrackedParameter<double>("excessiveTimeThreshold")} {
      registry.watchPostBeginJob([this] {
        loopStart_ = Clock::now();
        loopCpuStart_ = cpuSeconds();
      });
      registry.watchPreEvent([this](auto const& stream) {
        std::scoped_lock const lock{mutex_};
        eventStarts_.emplace(stream.eventID(), Clock::now());
      });
      registry.watchPostEvent(this, &Timing::eventEnded);
      registry.watchPreEndJob([this] {
        loopSeconds_ = secondsSince(loopStart_);
        loopCpuSeconds_ = cpuSeconds() - loopCpuStart_;
      });
      registry.watchPostEndJob(this, &Timing::summarize);

      if (!summaryOnly_ || excessiveTime_ > 0) {
        auto const callBegins = [](auto const&...) { callStart = Clock::now(); };
        registry.watchPreModuleEventAcquire(callBegins);
        registry.watchPreModuleEvent(callBegins);
        registry.watchPreModuleBatch(callBegins);
        registry.watchPostModuleBatch(this, &Timing::batchLaunched);
        registry.watchPostModuleEventAcquire(this, &Timing::callEnded);
        registry.watchPostModuleEvent(this, &Timing::callEnded);
      }
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked("summaryOnly", false)->setComment("Print no line for each module call and event.");
      description.addUntracked("excessiveTimeThreshold", 0.0)
          ->setComment("If above 0, log an error for each module call that takes more seconds than this.");
      description.addUntracked("useJobReport", true)->setComment("Ignored: the summary always goes to the log.");
      descriptions.add("Timing", description);
    }

  private:
    void callEnded(edm::StreamContext const& stream, edm::ModuleCallingContext const& call) const {
      auto const seconds = secondsSince(callStart);
      auto const& module = *call.moduleDescription();
      if (!summaryOnly_) {
        edm::LogPrint("TimeModule") << "TimeModule> " << stream.eventID().event() << ' ' << stream.eventID().run()
                                    << ' ' << module.moduleLabel() << ' ' << module.moduleName() << ' ' << seconds;
      }
      checkLength(module, seconds);
    }

    void batchLaunched(edm::ModuleDescription const& module, unsigned events) const {
      auto const seconds = secondsSince(callStart);
      if (!summaryOnly_) {
        edm::LogPrint("TimeModule") << "TimeBatch> " << events << ' ' << module.moduleLabel() << ' '
                                    << module.moduleName() << ' ' << seconds;
      }
      checkLength(module, seconds);
    }

    void checkLength(edm::ModuleDescription const& module, double seconds) const {
      if (excessiveTime_ > 0 && seconds > excessiveTime_) {
        edm::LogError("ExcessiveTime") << "The module '" << module.moduleLabel() << "' took " << seconds
                                       << " s, more than the excessiveTimeThreshold of " << excessiveTime_ << " s.";
      }
    }

    void eventEnded(edm::StreamContext const& stream) {
      std::scoped_lock const lock{mutex_};
      auto const start = eventStarts_.extract(eventStarts_.lower_bound(stream.eventID()));
      auto const seconds = secondsSince(start.mapped());
      if (!summaryOnly_) {
        edm::LogPrint("TimeEvent") << "TimeEvent> " << stream.eventID().event() << ' ' << stream.eventID().run() << ' '
                                   << seconds;
      }
      shortestEvent_ = events_ == 0 ? seconds : std::min(shortestEvent_, seconds);
      longestEvent_ = std::max(longestEvent_, seconds);
      eventSeconds_ += seconds;
      ++events_;
    }

    void summarize() const {
      edm::LogImportant log{"TimeReport"};
      log << "TimeReport> Time report complete in " << secondsSince(jobStart_) << " seconds"
          << "\n Number of Events: " << events_;
      if (events_ > 0) {
        auto const events = static_cast<double>(events_);
        log << "\n Time Summary:"
            << "\n - Min event:  " << shortestEvent_ << "\n - Max event:  " << longestEvent_
            << "\n - Avg event:  " << eventSeconds_ / events << "\n - Total loop: " << loopSeconds_
            << "\n Event Throughput: " << events / loopSeconds_ << " ev/s";
      }
      log << "\n CPU Summary:"
          << "\n - Total loop: " << loopCpuSeconds_ << "\n - Total job:  " << cpuSeconds();
    }

    bool const summaryOnly_;
    double const excessiveTime_;
    Clock::time_point const jobStart_ = Clock::now();
    Clock::time_point loopStart_ = jobStart_;
    double loopCpuStart_ = cpuSeconds();
    double loopSeconds_ = 0;
    double loopCpuSeconds_ = 0;

    std::mutex mutex_;
    // Not by stream, which an event gives up while it waits in a batch. An input may repeat an id.
    std::multimap<edm::EventID, Clock::time_point> eventStarts_;
    std::uint64_t events_ = 0;
    double eventSeconds_ = 0;
    double shortestEvent_ = 0;
    double longestEvent_ = 0;
  };

}  // namespace

DEFINE_FWK_SERVICE(Timing);
