#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "HeterogeneousCore/Device/src/Allocator.h"
#include "HeterogeneousCore/Device/src/Watcher.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceSettings.h"

namespace septum::internal::offload {

  class ConstantsCache;

  /// All that the device modules of a process share. It lives as long as any of them, so it ends before ROCmService
  /// resets the devices.
  class Devices {
  public:
    static std::shared_ptr<Devices> share();

    Devices();
    ~Devices();

    unsigned count() const { return static_cast<unsigned>(memories_.size()); }
    DeviceStream& stream(unsigned device, std::uint64_t ordinal) {
      return streams_[device * streamsOfDevice + ordinal % streamsOfDevice];
    }
    Allocator& memoryOf(int device) { return memories_[device]; }
    Allocator& pinnedMemory() { return *pinned_; }
    ConstantsCache& constants() { return *constants_; }

    /// Holds back the holder until the stream has finished the ticket.
    void hold(DeviceStream& stream, Ticket ticket, edm::WaitingTaskHolder holder);

    /// The report of the fault, if the stream's device has had one; otherwise `error`. In the synchronous mode,
    /// `culprit` says what ran last.
    std::exception_ptr explain(DeviceStream& stream, std::exception_ptr error, std::string const& culprit = {});

    DeviceSettings const settings = deviceSettings();
    /// Whether the device is the CPU, and kernels use the host's tables on the module's own thread. The checking mode
    /// and several CPU devices are there to test what a GPU needs, so they do without.
    bool isHost() const { return isHost_; }
    /// Whether a module's work has ended when its call returns.
    bool waitsAtOnce() const { return isHost_ || settings.isSynchronous; }

    /// Held for each call in the synchronous mode.
    std::mutex oneCallAtATime;

  private:
    struct FreePinned {
      void operator()(void* data) const { static_cast<void>(hipHostFree(data)); }
    };

    std::string describeFault(int device, hipError_t error, std::string const& culprit);
    void logStatistics();

    bool isHost_ = false;
    std::unique_ptr<Ticket[], FreePinned> marks_;
    std::deque<DeviceStream> streams_;
    std::deque<Allocator> memories_;
    std::optional<Allocator> pinned_;
    std::unique_ptr<ConstantsCache> constants_;

    std::mutex faultMutex_;
    std::string fault_;
    Watcher watcher_;
  };

}  // namespace septum::internal::offload
