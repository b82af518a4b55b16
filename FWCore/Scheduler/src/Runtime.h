#pragma once

#include <atomic>

#include "FWCore/Scheduler/src/Failures.h"
#include "FWCore/Scheduler/src/Schedule.h"
#include "FWCore/Scheduler/src/ThreadPool.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  /// What all the parts of the event loop share.
  struct Runtime {
    Options const& options;
    edm::ActivityRegistry& registry;
    edm::ProcessContext const& process;
    Schedule& schedule;
    ThreadPool& pool;
    Failures& failures;
    /// Once this is set, no further event is read.
    std::atomic<bool>& stopRequested;
    /// The job stops when the last output module with a limit has reached it.
    std::atomic<unsigned> outputsBelowLimit = 0;
  };

}  // namespace septum::internal
