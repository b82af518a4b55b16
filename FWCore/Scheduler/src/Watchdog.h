#pragma once

#include <cstdint>
#include <vector>

#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  /// Names the modules that keep an event, a lumi or a run from ending. It only warns: the job may just be slow.
  class Watchdog {
  public:
    Watchdog(Modules const& modules, unsigned patienceSeconds) : modules_(modules), patience_(patienceSeconds) {}

    void watch(Slot const& slot) { watched_.push_back({&slot}); }
    /// To be called once a second.
    void check();

  private:
    struct Watched {
      Slot const* slot;
      std::uint64_t serial = 0;
      unsigned seconds = 0;
    };

    void report(Watched const& stuck, Occasion const& occasion) const;

    Modules const& modules_;
    unsigned patience_;
    std::vector<Watched> watched_;
  };

}  // namespace septum::internal
