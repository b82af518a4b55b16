#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <string>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Services/plugins/UnsupportedOptions.h"

namespace {

  // In MiB.
  struct Memory {
    double virtualSize = 0;
    double resident = 0;
  };

  // From two lines of /proc/self/status.
  Memory readMemory(std::string const& virtualKey, std::string const& residentKey) {
    std::ifstream status{"/proc/self/status"};
    if (!status) {
      throw edm::Exception(edm::errors::FileOpenError) << "SimpleMemoryCheck cannot read /proc/self/status.";
    }
    Memory memory;
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with(virtualKey)) {
        memory.virtualSize = std::stod(line.substr(virtualKey.size())) / 1024;
      } else if (line.starts_with(residentKey)) {
        memory.resident = std::stod(line.substr(residentKey.size())) / 1024;
      }
    }
    return memory;
  }

  // Reports when the process grows past its largest size so far, and what had just run.
  class SimpleMemoryCheck {
  public:
    static constexpr bool keepsNothingForEvents = true;

    SimpleMemoryCheck(edm::ParameterSet const& config, edm::ActivityRegistry& registry)
        : eventsToIgnore_{config.getUntrackedParameter<int>("ignoreTotal")},
          quiet_{config.getUntrackedParameter<bool>("jobReportOutputOnly")},
          moduleSummary_{config.getUntrackedParameter<bool>("moduleMemorySummary")} {
      using septum::internal::warnOfUnsupported;
      warnOfUnsupported<bool>("SimpleMemoryCheck", config, {"showMallocInfo", "monitorPssAndPrivate"});
      warnOfUnsupported<unsigned>("SimpleMemoryCheck", config, {"sampleEveryNSeconds"});

      if (!config.getUntrackedParameter<bool>("oncePerEventMode")) {
        auto const afterCall = [this](edm::StreamContext const&, edm::ModuleCallingContext const& call) {
          auto const& module = *call.moduleDescription();
          check("module " + module.moduleName() + ':' + module.moduleLabel());
        };
        registry.watchPostSourceEvent([this](edm::StreamID) { check("source"); });
        registry.watchPostModuleEventAcquire(afterCall);
        registry.watchPostModuleEvent(afterCall);
      }
      registry.watchPostBeginJob([this] { largest_ = current(); });
      registry.watchPostEvent([this](edm::StreamContext const&) {
        check("event");
        std::scoped_lock const lock{mutex_};
        eventsToIgnore_ = std::max(eventsToIgnore_, 1) - 1;
      });
      registry.watchPostEndJob(this, &SimpleMemoryCheck::summarize);
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked("ignoreTotal", 1)->setComment("Growth during this many first events is not reported.");
      description.addUntracked("oncePerEventMode", false)->setComment("Measure after events, but not after modules.");
      description.addUntracked("moduleMemorySummary", false)->setComment("List the growth seen after each module.");
      description.addUntracked("jobReportOutputOnly", false)->setComment("Print only the summary.");
      description.addUntracked("showMallocInfo", false)->setComment("Not supported.");
      description.addUntracked("monitorPssAndPrivate", false)->setComment("Not supported.");
      description.addUntracked("sampleEveryNSeconds", 0U)->setComment("Not supported.");
      descriptions.add("SimpleMemoryCheck", description);
    }

  private:
    static Memory current() { return readMemory("VmSize:", "VmRSS:"); }

    void check(std::string const& after) {
      auto const now = current();
      std::scoped_lock const lock{mutex_};
      Memory const growth{std::max(0.0, now.virtualSize - largest_.virtualSize),
                          std::max(0.0, now.resident - largest_.resident)};
      largest_ = {std::max(now.virtualSize, largest_.virtualSize), std::max(now.resident, largest_.resident)};
      if (eventsToIgnore_ > 0 || (growth.virtualSize == 0 && growth.resident == 0)) {
        return;
      }
      growthAfter_[after].virtualSize += growth.virtualSize;
      growthAfter_[after].resident += growth.resident;
      if (!quiet_) {
        edm::LogWarning("MemoryCheck")
            .format("MemoryCheck: {} VSIZE {:.3f} {:.3f} RSS {:.3f} {:.3f}", after, now.virtualSize, growth.virtualSize,
                    now.resident, growth.resident);
      }
    }

    void summarize() const {
      // Some kernels do not keep the peaks.
      auto const peak = readMemory("VmPeak:", "VmHWM:");
      edm::LogAbsolute log{"MemoryReport"};
      log.format("MemoryReport> Peak virtual size {:.1f} Mbytes\n", std::max(peak.virtualSize, largest_.virtualSize));
      log.format("MemoryReport> Peak rss size {:.1f} Mbytes", std::max(peak.resident, largest_.resident));
      if (moduleSummary_) {
        for (auto const& [after, growth] : growthAfter_) {
          log.format("\nModuleMemoryReport> {} VSIZE +{:.3f} RSS +{:.3f}", after, growth.virtualSize, growth.resident);
        }
      }
    }

    std::mutex mutex_;
    int eventsToIgnore_;
    bool const quiet_;
    bool const moduleSummary_;
    Memory largest_;
    std::map<std::string, Memory> growthAfter_;
  };

}  // namespace

DEFINE_FWK_SERVICE(SimpleMemoryCheck);
