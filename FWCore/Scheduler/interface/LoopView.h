#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace septum::internal {

  /// A module that keeps something from ending.
  struct PendingCall {
    std::string phaseContext, module;
    /// Otherwise it is still in its method.
    bool awaitsOutsideWork;
    unsigned seconds;
  };

  /// What any thread may ask of an event loop.
  class LoopView {
  public:
    /// Is shown each place where work is done, with a number that changes as that work gets on. It answers for how many
    /// seconds that has been the same, or 0 if the place is of no interest.
    using Wanted = std::function<unsigned(std::uint64_t place, std::uint64_t serial)>;

    /// Those that have ended or are being run. While the job goes on, that is only near the truth.
    virtual std::uint64_t eventsReached() const = 0;
    virtual std::vector<PendingCall> pendingCalls(Wanted const& isWanted) = 0;

  protected:
    ~LoopView() = default;
  };

}  // namespace septum::internal
