#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "FWCore/Engine/interface/OrderedOutput.h"
#include "FWCore/Scheduler/src/Group.h"
#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

  class LaunchedBatch;

  using Clock = std::chrono::steady_clock;

  /// What the dispatcher gives a worker to do, and what the worker hands back. Each worker reuses its own.
  struct Task {
    enum class Kind : unsigned char { None, Transit, Launch, Run, Read };

    Kind kind = Kind::None;
    /// Nobody else uses it meanwhile.
    unsigned stream = 0;
    Clock::time_point started;

    Transition transition = {};
    /// Null afterwards, unless its holder is done already.
    LaunchedBatch* batch = nullptr;
    /// What is to be run, and afterwards the events that were not started; or what has been read.
    Group group;
    std::size_t eventsToRead = 0;
    /// Whether its one event is heavy enough to be worth several threads.
    bool isAlone = false;
    bool isLight = false;

    // The results.
    std::vector<Announcement> announcements;
    /// Events that wait for a batch or a lumi.
    std::vector<Group> waiting;
    /// Events that their lumis need no longer wait for.
    std::vector<OrdinalSpan> leftLumis;
    std::size_t eventsRun = 0, eventsEnded = 0;
    /// What its calls took on all threads together, if they were timed; and what reading its events took.
    double sharedSeconds = 0, readSeconds = 0;
    /// Where the group came from.
    unsigned fromStep = Step::none;
  };

}  // namespace septum::internal
