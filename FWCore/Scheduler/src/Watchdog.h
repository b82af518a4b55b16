#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "FWCore/Scheduler/src/Feed.h"
#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  /// Names the modules that keep an event, a lumi or a run from ending. It only warns: the job may just be slow.
  class Watchdog {
  public:
    Watchdog(Modules const& modules, Feed const& feed, unsigned patienceSeconds)
        : modules_(modules), feed_(feed), patience_(patienceSeconds) {}

    /// To be called once a second. The list of slots may grow at its end.
    void check(std::vector<Slot const*> const& slots);

  private:
    /// For how long a serial number has been the same.
    struct Timer {
      std::uint64_t serial = 0;
      unsigned seconds = 0;
    };

    bool isOverdue(Timer& timer, std::uint64_t serial) const;
    void report(Slot const& stuck, unsigned seconds) const;

    Modules const& modules_;
    Feed const& feed_;
    unsigned patience_;
    std::vector<Timer> timers_;
    Timer reading_;
  };

}  // namespace septum::internal
