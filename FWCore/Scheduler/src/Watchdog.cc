#include "FWCore/Scheduler/src/Watchdog.h"

#include "FWCore/MessageLogger/interface/MessageLogger.h"

namespace septum::internal {

  void Watchdog::check() {
    if (patience_ == 0)
      return;
    for (Watched& watched : watched_) {
      Occasion const occasion = watched.slot->observedOccasion();
      watched.seconds = std::exchange(watched.serial, occasion.serial) == occasion.serial ? watched.seconds + 1 : 0;
      if (watched.seconds > 0 && watched.seconds % patience_ == 0)
        report(watched, occasion);
    }
  }

  void Watchdog::report(Watched const& stuck, Occasion const& occasion) const {
    for (auto const& module : modules_) {
      Slot::Activity const activity = stuck.slot->activityOf(module->id());
      if (activity != Slot::Activity::None)
        edm::LogSystem("Watchdog") << describe(occasion) << " has not ended after " << stuck.seconds
                                   << " s: " << describe(module->state.description)
                                   << (activity == Slot::Activity::InCall ? " is still running."
                                                                          : " is still waiting for its outside work.");
    }
  }

}  // namespace septum::internal
