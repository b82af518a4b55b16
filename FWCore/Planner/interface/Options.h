#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  /// When an event's calls are handed to other threads. Only tests choose.
  enum class Sharing { WhenLong, Never, Always, AtRandom };

  /// What becomes of a module's exception in an event.
  enum class Reaction { StopJob, TryToContinue, Ignore };

  /// `process.options` and the job's limits, with every "choose for me" resolved.
  struct Options {
    Options(edm::ParameterSet const& job, unsigned cores);

    Reaction reactionTo(std::string const& category) const;
    /// How many events an output module may write; negative for any number.
    long long maxEventsOf(std::string const& outputLabel) const;

    std::string processName;
    unsigned threads, streams, lumis;
    /// 0 leaves it to the scheduler.
    unsigned eventsInFlight;
    std::size_t stackBytes;
    bool wantSummary;
    /// Whether the reaction to some exception is to go on.
    bool survivesExceptions;
    /// Whether every call is counted and timed.
    bool keepsTally;
    unsigned watchdogSeconds;
    Sharing sharing;
    /// Negative for no limit.
    long long maxEvents, maxLumis;
    std::vector<std::string> callDespiteFailures;

  private:
    edm::ParameterSet options_, maxEvents_;
  };

}  // namespace septum::internal
