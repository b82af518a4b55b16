#include "FWCore/Application/bin/JobReport.h"

#include <sys/resource.h>

#include <ctime>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/Planner/interface/TriggerResultInserter.h"
#include "FWCore/Scheduler/interface/Tally.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  namespace {
    /// Unlike `operator[]`, this does not search, which would be slow for thousands of modules.
    Json& addMember(Json& object, std::string const& name, Verdicts const& verdicts) {
      return object.get_ref<Json::object_t&>()
          .emplace_back(name, Json{{"run", verdicts.run()},
                                   {"passed", verdicts.passed()},
                                   {"rejected", verdicts.rejected()},
                                   {"errors", verdicts.failed()}})
          .second;
    }

    long long peakResidentBytes() {
      std::ifstream status("/proc/self/status");
      long long kibibytes = 0;
      for (std::string word; status >> word;)
        if (word == "VmHWM:" && status >> kibibytes)
          return 1024 * kibibytes;
      // Only where the kernel lacks that, since this also counts the program that started the job.
      rusage usage{};
      getrusage(RUSAGE_SELF, &usage);
      return 1024LL * usage.ru_maxrss;
    }
  }  // namespace

  JobReport::JobReport(std::string const& fileName)
      : file_(fileName),
        content_{{"exit_code", 0},
                 {"exit_status", 0},
                 {"error", nullptr},
                 {"process", nullptr},
                 {"backend", nullptr},
                 {"devices", Json::array()},
                 {"threads", 0},
                 {"streams", 0},
                 {"events", {{"total", 0}, {"passed", 0}}},
                 {"seconds", {{"job", 0}, {"loop", 0}, {"cpu", 0}}},
                 {"paths", Json::object()},
                 {"modules", Json::object()},
                 {"memory", Json::object()},
                 {"files", Json::object()}} {}

  void JobReport::configured(edm::ParameterSet const& job) {
    content_["process"] = job.getParameter<std::string>("processName");
    content_["backend"] = job.getParameterSet("backend").getParameter<std::string>("name");
    content_["devices"] = job.getParameterSet("backend").getParameter<std::vector<std::string>>("devices");
  }

  void JobReport::watch(Options& options, edm::ActivityRegistry& registry) {
    options.keepsTally = true;
    content_["threads"] = options.threads;
    content_["streams"] = options.streams;
    registry.watchPostModuleBatch([this](edm::ModuleDescription const& module, unsigned) {
      std::scoped_lock const lock(mutex_);
      ++deviceUse_[module.id()].batches;
    });
    // Timing a GPU slows it, so that is left to jobs that have asked for a timeline.
    timesDevices_ = !registry.deviceWorkSignal_.empty();
    if (timesDevices_)
      registry.watchDeviceWork([this](DeviceWork const& work) {
        std::scoped_lock const lock(mutex_);
        deviceUse_[work.module->id()].seconds += work.end - work.begin;
      });
  }

  void JobReport::counted(Schedule const& schedule, Tally const& tally, double loopSeconds) {
    content_["events"] = {{"total", tally.events.run()}, {"passed", tally.events.passed()}};
    content_["seconds"]["loop"] = loopSeconds;
    for (std::size_t index = 0; Path const& path : schedule.paths.all()) {
      Verdicts total;
      for (Verdicts const& end : tally.pathEnds[index++])
        total += end;
      addMember(content_["paths"], path.name, total)["end_path"] = path.isEndPath;
    }
    std::scoped_lock const lock(mutex_);
    for (auto const& module : schedule.modules) {
      if (module->isSource() || module->isDropped() || isTriggerResultInserter(*module))
        continue;
      Json& entry = addMember(content_["modules"], module->label(), tally.modules[module->id()]);
      entry["type"] = module->description().moduleName();
      entry["seconds"] = tally.secondsOf(module->id());
      entry["on_device"] = module->type.isOnDevice;
      if (module->type.isOnDevice && timesDevices_)
        entry["device_seconds"] = deviceUse_[module->id()].seconds;
      if (module->batched)
        entry["batches"] = deviceUse_[module->id()].batches;
    }
  }

  void JobReport::write(int exitCode, cms::Exception const* error) {
    content_["exit_code"] = exitCode;
    content_["exit_status"] = exitCode & 0xff;
    if (error)
      content_["error"] = {
          {"category", error->category()}, {"message", error->message()}, {"context", error->context()}};
    content_["seconds"]["job"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    content_["seconds"]["cpu"] = double(std::clock()) / CLOCKS_PER_SEC;
    content_["memory"]["peak_resident_bytes"] = peakResidentBytes();
    JobFiles const files = jobFiles();
    content_["files"]["read"] = files.read;
    content_["files"]["written"] = files.written;
    file_.stream() << toText(content_, 2) << '\n';
    file_.commit();
  }

}  // namespace septum::internal
