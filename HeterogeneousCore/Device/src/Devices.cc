#include "HeterogeneousCore/Device/interface/detail/Devices.h"

#include <set>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  Devices::Devices() {
    int const devices = deviceCount();

    constexpr std::size_t ticketsInCacheLine = 64 / sizeof(Ticket);
    void* marks = nullptr;
    hipCheck(hipHostMalloc(&marks, sizeof(Ticket) * ticketsInCacheLine * streamsOfDevice * devices, pinnedFlags));
    marks_.reset(static_cast<Ticket*>(marks));
    for (int device = 0; device < devices; ++device) {
      DeviceScope const scope(device);
      for (unsigned index = 0; index < streamsOfDevice; ++index)
        streams_.emplace_back(device, index, &marks_[streams_.size() * ticketsInCacheLine]);
      memories_.emplace_back(device, settings.deviceBytes);
    }
    pinned_.emplace(Allocator::pinned, settings.pinnedBytes);
  }

  Devices::~Devices() {
    // A job that has failed may leave work behind, which must not outlive the memory.
    for (DeviceStream& stream : streams_)
      static_cast<void>(hipStreamSynchronize(stream.handle));
    finishCompletions();
    if (settings.logsStatistics)
      logStatistics();
  }

  LastTickets& Devices::addModule(std::string const& label) {
    std::lock_guard const lock(faultMutex_);
    return modules_.emplace_back(label, count());
  }

  std::exception_ptr Devices::explain(DeviceStream& stream, std::exception_ptr error, std::string const& culprit) {
    hipError_t const state = hipStreamQuery(stream.handle);
    static_cast<void>(hipGetLastError());
    if (state == hipSuccess || state == hipErrorNotReady)
      return error;
    // A fault fails all work that follows it. Whoever is heard first must tell of the cause.
    std::lock_guard const lock(faultMutex_);
    if (fault_.empty())
      fault_ = describeFault(stream.device, state, culprit);
    return std::make_exception_ptr(cms::Exception("DeviceFault", fault_));
  }

  std::string Devices::describeFault(int device, hipError_t error, std::string const& culprit) {
    std::string const text = "Device " + std::to_string(device) + " has failed with " + hipGetErrorName(error) + " (" +
                             hipGetErrorString(error) + ")";
    if (!culprit.empty())
      return text + " in " + culprit + '.';
    std::set<std::string> labels;
    for (LastTickets const& module : modules_)
      for (unsigned index = 0; index < streamsOfDevice; ++index)
        if (module.isInFlight(stream(device, index)))
          labels.insert("'" + module.label + "'");
    return text + ". Modules with work in flight: " + join({labels.begin(), labels.end()}) +
           ".\nTo learn which it was, run again with\n"
           "process.ROCmService = cms.Service(\"ROCmService\", synchronous=cms.untracked.bool(True))";
  }

  void Devices::logStatistics() {
    constexpr char const* names[statisticCount] = {"calls", "uploads", "gathers", "downloads", "waits"};
    std::string text = "Device statistics";
    for (unsigned device = 0; device < count(); ++device) {
      std::vector<std::string> counts;
      for (unsigned kind = 0; kind < statisticCount; ++kind) {
        std::uint64_t sum = 0;
        for (unsigned index = 0; index < streamsOfDevice; ++index)
          sum += stream(device, index).counted(static_cast<Statistic>(kind));
        counts.push_back(std::to_string(sum) + ' ' + names[kind]);
      }
      text += "\n  device " + std::to_string(device) + ": " + join(counts) + "\n  " + memories_[device].statistics();
    }
    edm::LogPrint("DeviceStatistics") << text << "\n  " << pinned_->statistics();
  }

}  // namespace septum::internal::offload
