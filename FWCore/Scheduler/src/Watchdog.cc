#include "FWCore/Scheduler/src/Watchdog.h"

#include "FWCore/MessageLogger/interface/MessageLogger.h"

namespace septum::internal {

  void Watchdog::check(std::vector<Slot const*> const& slots) {
    if (patience_ == 0)
      return;
    timers_.resize(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i)
      if (isOverdue(timers_[i], slots[i]->observedSerial()))
        report(*slots[i], timers_[i].seconds);
    if (std::uint64_t const ordinal = feed_.ordinalBeingRead(); isOverdue(reading_, ordinal) && ordinal > 0)
      edm::LogSystem("Watchdog") << "Reading record " << ordinal << " has not ended after " << reading_.seconds
                                 << " s: " << describe(modules_.front()->state.description) << " is still running.";
  }

  bool Watchdog::isOverdue(Timer& timer, std::uint64_t serial) const {
    timer.seconds = std::exchange(timer.serial, serial) == serial ? timer.seconds + 1 : 0;
    return timer.seconds > 0 && timer.seconds % patience_ == 0;
  }

  void Watchdog::report(Slot const& stuck, unsigned seconds) const {
    Occasion const occasion = stuck.observedOccasion();
    for (auto const& module : modules_) {
      Slot::Activity const activity = stuck.activityOf(module->id());
      if (activity != Slot::Activity::None)
        edm::LogSystem("Watchdog") << describe(occasion) << " has not ended after " << seconds
                                   << " s: " << describe(module->state.description)
                                   << (activity == Slot::Activity::InCall ? " is still running."
                                                                          : " is still waiting for its outside work.");
    }
  }

}  // namespace septum::internal
