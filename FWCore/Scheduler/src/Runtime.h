#pragma once

#include <atomic>

#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/Scheduler/src/GuestThreads.h"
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
    /// Set from outside. No further event is read then.
    std::atomic<bool> const& stopRequested;

    Resources resources{schedule.resourceCapacities};
    /// The job stops when the last output module with a limit has reached it.
    std::atomic<unsigned> outputsBelowLimit = 0;
    std::atomic<bool> areOutputsAtLimit = false;
    /// Whether the stop was requested so long ago that events which have not started are left out.
    std::atomic<bool> isStopOverdue = false;
    /// By module: whether its last call that was timed took long enough to be worth another thread.
    std::vector<std::atomic<bool>> isLong = std::vector<std::atomic<bool>>(schedule.modules.size());
    GuestThreads guests = {};
    /// By module: the time stamps of its launches on threads that are no workers.
    std::vector<std::atomic<std::uint64_t>> ticksElsewhere =
        std::vector<std::atomic<std::uint64_t>>(schedule.modules.size());
    /// Changes every few milliseconds, and after a failure. Workers look at it between events, in place of a clock.
    alignas(64) std::atomic<unsigned> tick = 0;
  };

}  // namespace septum::internal
