#pragma once

#include <array>
#include <atomic>
#include <chrono>

#include "HeterogeneousCore/HIPRuntime/src/Driver.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/Queue.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/RunningGrid.h"

namespace septum::internal {
  class Device;
}

/// A destroyed stream is kept for reuse, so a stale handle is an error rather than a crash.
struct ihipStream_t {
  using Milestone = septum::internal::Milestone;

  explicit ihipStream_t(septum::internal::Device& device) : device(device) {}

  Milestone submit(std::unique_ptr<septum::internal::Operation> operation);
  /// Whether an operation submitted now could start at once.
  bool isClear();
  /// Waits until it could.
  void clear();

  septum::internal::Device& device;
  septum::internal::Queue queue;
  std::atomic<bool> alive = true;
  std::atomic<bool> blocking = true;
  /// Whether it stands behind hipStreamPerThread, and so survives a reset of the device.
  std::atomic<bool> permanent = false;
  ihipStream_t* older = nullptr;
};

namespace septum::internal {
  using Stream = ihipStream_t;

  using Clock = std::chrono::steady_clock;

  inline constexpr int maxDevices = 16;

  /// The host's cores, as one of the devices that the back end presents.
  class Device {
  public:
    static Device& at(int index);
    static Device& current();

    int index() const;
    Stream& nullStream() { return nullStream_; }
    Stream& createStream(unsigned flags);
    void destroyStream(Stream& stream);
    void synchronize();
    /// The order of the checking mode, in which a stream that has not waited for an earlier one overtakes it.
    void finishLatestFirst(bool onlyBlocking);

    /// Visits all that were ever created, without a lock: the list only grows.
    template <class Visit>
    void forEachStream(Visit visit) {
      for (Stream* stream = newestStream_.load(); stream != nullptr; stream = stream->older) {
        visit(*stream);
      }
    }

    std::atomic<unsigned> flags = 0;
    std::atomic<unsigned> enabledPeers = 0;
    std::array<std::atomic<size_t>, 3> limits{fiberStackBytes, size_t{1} << 20, size_t{8} << 20};

  private:
    Stream nullStream_{*this};
    std::atomic<Stream*> newestStream_ = nullptr;
    std::mutex mutex_;
    std::deque<Stream*> destroyedStreams_;
  };

  /// Null for a handle that has been destroyed.
  Stream* findStream(hipStream_t handle);

  void releaseMemoryOf(int device);

  inline hipError_t faultStatus() { return hasFaulted() ? hipErrorLaunchFailure : hipSuccess; }
}  // namespace septum::internal

// Declares `stream`, or leaves the calling function.
#define SEPTUM_HIP_FIND_STREAM(handle)                                               \
  ::septum::internal::Stream* const stream = ::septum::internal::findStream(handle); \
  SEPTUM_HIP_REQUIRE(stream, hipErrorInvalidHandle)
