#pragma once

#include <cstdint>
#include <span>

namespace septum::internal {

  /// Consecutive events, by the order of their reading.
  struct OrdinalSpan {
    std::uint64_t first, end;
  };

  /// A second base class for an output module that writes events in the input's order, whichever they end in.
  /// A failure of any of its methods ends the job.
  class OrderedOutput {
  public:
    /// For each lumi in turn, before any of its events starts. An empty lumi gets the ordinal of the next event.
    virtual void lumiAnnounced(std::uint64_t firstEvent) = 0;

    /// Every event is in one such call, whether or not the module ran for it, and before its lumi ends. Calls come from
    /// many threads at once.
    virtual void eventsEnded(unsigned stream, std::span<OrdinalSpan const> events) = 0;

    /// Whether too many events have ended ahead of an earlier one. The job then stops reading. It must be quick, and
    /// may change to false only within `eventsEnded`.
    virtual bool isFull() const = 0;

    /// Says that events are kept from it: by its limit in `maxEvents.output`, or by a stop that has taken too long.
    virtual void eventsTurnedAway() {}

  protected:
    ~OrderedOutput() = default;
  };

}  // namespace septum::internal
