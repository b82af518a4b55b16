#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/Allocator.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceSettings.h"

namespace septum::internal::offload {

  /// How far one module's work reaches on each stream, so that a fault's report can name those in flight.
  class LastTickets {
  public:
    LastTickets(std::string moduleLabel, unsigned devices)
        : label(std::move(moduleLabel)), slots_(std::size_t{devices} * streamsOfDevice) {}

    void note(DeviceStream const& stream, Ticket ticket) {
      std::atomic<Ticket>& last = slots_[indexOf(stream)].ticket;
      for (Ticket seen = last.load(std::memory_order_relaxed); seen < ticket;)
        if (last.compare_exchange_weak(seen, ticket, std::memory_order_relaxed))
          return;
    }
    bool isInFlight(DeviceStream const& stream) const { return !stream.hasFinished(slots_[indexOf(stream)].ticket); }

    std::string const label;

  private:
    struct alignas(64) Slot {
      std::atomic<Ticket> ticket = 0;
    };

    static std::size_t indexOf(DeviceStream const& stream) { return stream.device * streamsOfDevice + stream.index; }

    std::vector<Slot> slots_;
  };

  /// The streams and the memory of all visible devices, and the report of a fault.
  class Devices {
  public:
    Devices();
    ~Devices();

    unsigned count() const { return static_cast<unsigned>(memories_.size()); }
    DeviceStream& stream(unsigned device, std::uint64_t ordinal) {
      return streams_[device * streamsOfDevice + ordinal % streamsOfDevice];
    }
    Allocator& memoryOf(int device) { return memories_[device]; }
    Allocator& pinnedMemory() { return *pinned_; }

    LastTickets& addModule(std::string const& label);

    /// The report of the fault, if the stream's device has had one; otherwise `error`. In the synchronous mode,
    /// `culprit` says what ran last.
    std::exception_ptr explain(DeviceStream& stream, std::exception_ptr error, std::string const& culprit = {});

    DeviceSettings const settings = deviceSettings();

    /// Held for each call in the synchronous mode.
    std::mutex oneCallAtATime;

  private:
    struct FreePinned {
      void operator()(void* data) const { static_cast<void>(hipHostFree(data)); }
    };

    std::string describeFault(int device, hipError_t error, std::string const& culprit);
    void logStatistics();

    std::unique_ptr<Ticket[], FreePinned> marks_;
    std::deque<DeviceStream> streams_;
    std::deque<Allocator> memories_;
    std::optional<Allocator> pinned_;

    std::mutex faultMutex_;
    std::string fault_;
    std::deque<LastTickets> modules_;
  };

  /// Those that all device modules use. They last as long as anybody holds them.
  std::shared_ptr<Devices> sharedDevices();

}  // namespace septum::internal::offload
