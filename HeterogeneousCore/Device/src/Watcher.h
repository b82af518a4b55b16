#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "HeterogeneousCore/Device/src/DeviceStream.h"

namespace septum::internal::offload {

  /// Releases holders as streams finish their tickets. Its thread looks at the streams' marks while work is brief,
  /// which keeps it out of the driver's lock. QueuedWork that lasts is left to `whenDone`, which sleeps and also
  /// notices faults.
  class Watcher {
  public:
    /// `explain` turns an error of a stream's stream into the one to report.
    using Explain = std::function<std::exception_ptr(DeviceStream&, std::exception_ptr)>;

    explicit Watcher(Explain explain) : explain_(std::move(explain)) {}
    ~Watcher();

    /// A mark with this ticket must have been issued.
    void add(DeviceStream& stream, Ticket ticket, edm::WaitingTaskHolder holder);

  private:
    using Clock = std::chrono::steady_clock;

    struct Wait {
      DeviceStream* stream;
      Ticket ticket;
      edm::WaitingTaskHolder holder;
      Clock::time_point since;
    };

    void watch();
    bool takeNew(Clock::time_point now);
    bool releaseFinished();
    void passOnOld(Clock::time_point now);

    Explain explain_;
    /// The thread's own, oldest first.
    std::vector<Wait> watched_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<Wait> added_;
    std::atomic<bool> hasAdded_ = false;
    bool isEnding_ = false;
    std::thread thread_;
  };

}  // namespace septum::internal::offload
