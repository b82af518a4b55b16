#include "HeterogeneousCore/Device/src/Lane.h"

#include <algorithm>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  DeviceScope::DeviceScope(int device) : device_(device) {
    hipCheck(hipGetDevice(&outer_));
    if (device_ != outer_)
      hipCheck(hipSetDevice(device_));
  }

  DeviceScope::~DeviceScope() {
    if (device_ != outer_)
      static_cast<void>(hipSetDevice(outer_));
  }

  Lane::Lane(int deviceIndex, unsigned laneIndex, Ticket* finished)
      : device(deviceIndex), index(laneIndex), finished_(finished) {
    *finished_ = 0;
    hipCheck(hipEventCreateWithFlags(&event_, hipEventDisableTiming));
  }

  Lane::~Lane() { static_cast<void>(hipEventDestroy(event_)); }

  Ticket Lane::mark(Deliveries const& deliveries) {
    std::lock_guard const lock(mutex_);
    // Counted before the launch, so that work which is queued after the launch never gets this ticket.
    Ticket const ticket = ++issued_;
    deliverAndMark(stream, deliveries, finished_, ticket);
    return ticket;
  }

  void Lane::markUpTo(Ticket ticket) {
    if (issued_.load() < ticket)
      mark();
  }

  void Lane::follow(Lane& other, Ticket ticket) {
    if (&other == this || other.hasFinished(ticket))
      return;
    std::lock_guard const lock(other.mutex_);
    {
      DeviceScope const scope(other.device);
      hipCheck(hipEventRecord(other.event_, other.stream));
    }
    hipCheck(hipStreamWaitEvent(stream, other.event_, 0));
  }

  void Lane::noteWork(edm::ModuleDescription const& module, Ticket ticket) {
    std::lock_guard const lock(mutex_);
    Ticket& last = lastWork_[&module];
    last = std::max(last, ticket);
  }

  void Lane::addModulesInFlight(std::set<std::string>& labels) {
    std::lock_guard const lock(mutex_);
    for (auto const& [module, ticket] : lastWork_)
      if (!hasFinished(ticket))
        labels.insert("'" + module->moduleLabel() + "'");
  }

}  // namespace septum::internal::offload
