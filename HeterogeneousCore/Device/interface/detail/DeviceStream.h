#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "HeterogeneousCore/Device/interface/detail/CopiesToHost.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceAccess.h"

namespace septum::internal::offload {

  inline constexpr unsigned streamsOfDevice = 32;

  /// What the statistics count.
  enum Statistic : unsigned { calls, uploads, gathers, downloads, waits, statisticCount };

  /// A stream that any thread may queue work on, and whose progress can be read with no call of the driver: a mark is
  /// a kernel that writes its ticket to pinned memory. Ticket 0 stands for work that is known to have ended.
  class DeviceStream {
  public:
    /// The device must be current, here and in whatever queues work.
    DeviceStream(int device, unsigned index, Ticket* finished);
    DeviceStream(DeviceStream const&) = delete;
    DeviceStream& operator=(DeviceStream const&) = delete;
    ~DeviceStream();

    /// That of the next mark, which will follow whatever the caller has queued.
    Ticket nextTicket() const { return issued_.load() + 1; }
    bool hasFinished(Ticket ticket) const { return progress_.hasReached(ticket); }
    /// As `whenDone`. A mark with this ticket must have been issued.
    void whenFinished(Ticket ticket, std::function<void(std::exception_ptr)> callback);

    Ticket mark(CopiesToHost const& copies = {});
    void markUpTo(Ticket ticket);

    /// Orders what is queued here from now on after what the other has been given, unless its ticket is finished.
    void follow(DeviceStream& other, Ticket ticket);

    void count(Statistic what) { counts_[what].fetch_add(1, std::memory_order_relaxed); }
    std::uint64_t counted(Statistic what) const { return counts_[what].load(std::memory_order_relaxed); }

    int const device;
    unsigned const index;
    septum::Stream const handle;

  private:
    StreamProgress const progress_;
    hipEvent_t event_ = nullptr;
    alignas(64) std::atomic<Ticket> issued_ = 0;
    /// Keeps marks in the order of their tickets, and the event for one follower at a time.
    std::mutex mutex_;
    std::atomic<std::uint64_t> counts_[statisticCount] = {};
  };

}  // namespace septum::internal::offload
