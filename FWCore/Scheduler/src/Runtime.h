#pragma once

#include <atomic>

#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/Scheduler/src/Resource.h"
#include "FWCore/Scheduler/src/ThreadPool.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  /// What all the parts of the event loop share.
  struct Runtime {
    Options const& options;
    edm::ActivityRegistry& registry;
    edm::ProcessContext const& process;
    Schedule& schedule;
    /// The job's own, or one that wraps it.
    edm::InputSource& source;
    ThreadPool& pool;
    Failures& failures;
    /// Once this is set, no further event is read.
    std::atomic<bool>& stopRequested;

    Resources resources{schedule.resourceCapacities};
    /// The job stops when the last output module with a limit has reached it.
    std::atomic<unsigned> outputsBelowLimit = 0;
    /// By module: whether its last call that was timed took long enough to be worth another thread.
    std::vector<std::atomic<bool>> isLong = std::vector<std::atomic<bool>>(schedule.modules.size());
    /// Changes every few milliseconds, and after a failure. Workers look at it between events, in place of a clock.
    alignas(64) std::atomic<unsigned> tick = 0;
  };

}  // namespace septum::internal
