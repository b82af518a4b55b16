// Streams and events.

#include "HeterogeneousCore/HIPRuntime/src/cpu/Device.h"

using namespace septum::internal;

namespace {
  /// The null stream and the blocking streams wait for each other's earlier work.
  template <class Visit>
  void forEachImplicitWait(Stream& stream, Visit visit) {
    auto const visitPending = [&](Stream& other) {
      if (Milestone const end = other.queue.end(); other.blocking && !end.reached()) {
        visit(end);
      }
    };
    if (&stream == &stream.device.nullStream()) {
      stream.device.forEachStream(visitPending);
    } else if (stream.blocking) {
      visitPending(stream.device.nullStream());
    }
  }

  /// Objects that are reused and never destroyed, like the pool itself.
  template <class T>
  class Pool {
  public:
    static Pool& instance() {
      static auto* const pool = new Pool;
      return *pool;
    }

    T* take() {
      std::lock_guard const lock(mutex_);
      if (unused_.empty()) {
        return &all_.emplace_back();
      }
      T* const object = unused_.front();
      unused_.pop_front();
      return object;
    }

    void giveBack(T* object) {
      std::lock_guard const lock(mutex_);
      unused_.push_back(object);
    }

  private:
    std::mutex mutex_;
    std::deque<T> all_;
    std::deque<T*> unused_;
  };

  /// A thread's own stream is never destroyed: when the thread ends it passes, with any work, to a later thread.
  class PerThreadStreams {
  public:
    static Stream& on(Device& device) {
      thread_local PerThreadStreams own;
      if (own.streams_ == nullptr) {
        own.streams_ = pool().take();
      }
      Stream*& stream = (*own.streams_)[device.index()];
      if (stream == nullptr) {
        stream = &device.createStream(hipStreamDefault);
        stream->permanent = true;
      }
      return *stream;
    }

    ~PerThreadStreams() { pool().giveBack(streams_); }

  private:
    using Streams = std::array<Stream*, maxDevices>;
    static Pool<Streams>& pool() { return Pool<Streams>::instance(); }

    Streams* streams_ = nullptr;
  };

  hipError_t readiness(Milestone milestone) {
    if (milestone.reached()) {
      return faultStatus();
    }
    milestone.hurry();
    return hipErrorNotReady;
  }

  template <class Function>
  hipError_t addHostCall(hipStream_t handle, Function function) {
    SEPTUM_HIP_FIND_STREAM(handle);
    stream->submit(makeOperation(function)).hurry();
    return hipSuccess;
  }

  struct Recording {
    Milestone milestone;
    /// Null without timing. Shared with the operation that sets it, which may outlive the event.
    std::shared_ptr<Clock::time_point> time;
  };
}  // namespace

/// A destroyed event is kept for reuse, like a stream.
struct ihipEvent_t {
  Recording latest() {
    std::lock_guard const lock(mutex);
    return recording;
  }

  void set(Recording newer) {
    std::lock_guard const lock(mutex);
    recording = std::move(newer);
  }

  std::atomic<bool> alive = false;
  bool timed = false;
  std::mutex mutex;
  Recording recording;
};

Milestone ihipStream_t::submit(std::unique_ptr<Operation> operation) {
  forEachImplicitWait(*this, [&](Milestone earlier) { operation->prerequisites.push_back(earlier); });
  return queue.push(std::move(operation));
}

bool ihipStream_t::isClear() {
  bool isClear = queue.end().reached();
  forEachImplicitWait(*this, [&](Milestone) { isClear = false; });
  return isClear;
}

void ihipStream_t::clear() {
  if (isChecking() && this == &device.nullStream()) {
    device.finishLatestFirst(/*onlyBlocking=*/true);
  }
  queue.end().wait();
  forEachImplicitWait(*this, [](Milestone earlier) { earlier.wait(); });
}

Stream* septum::internal::findStream(hipStream_t handle) {
  if (handle == nullptr) {
    return &Device::current().nullStream();
  }
  if (handle == hipStreamPerThread) {
    return &PerThreadStreams::on(Device::current());
  }
  return handle->alive ? handle : nullptr;
}

namespace septum::internal::driver {
  hipError_t createStream(unsigned flags, int /*priority*/, hipStream_t& stream) {
    SEPTUM_HIP_TRY(inventory().error);
    stream = &Device::current().createStream(flags);
    return hipSuccess;
  }

  hipError_t destroyStream(hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    stream->device.destroyStream(*stream);
    return hipSuccess;
  }

  hipError_t describeStream(hipStream_t handle, unsigned& flags, int& priority) {
    SEPTUM_HIP_FIND_STREAM(handle);
    flags = stream->blocking ? hipStreamDefault : hipStreamNonBlocking;
    priority = 0;
    return hipSuccess;
  }

  hipError_t priorityRange(int& least, int& greatest) {
    least = greatest = 0;
    return hipSuccess;
  }

  hipError_t queryStream(hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    hipError_t status = readiness(stream->queue.end());
    if (handle == nullptr) {
      forEachImplicitWait(*stream, [&](Milestone earlier) {
        earlier.hurry();
        status = hipErrorNotReady;
      });
    }
    // As on a GPU, a fault is reported at once, also by a stream that has work left.
    return hasFaulted() ? faultStatus() : status;
  }

  hipError_t synchronizeStream(hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    if (handle == nullptr) {
      stream->clear();
    } else {
      stream->queue.end().wait();
    }
    return faultStatus();
  }

  hipError_t waitForEvent(hipStream_t handle, hipEvent_t event) {
    SEPTUM_HIP_FIND_STREAM(handle);
    SEPTUM_HIP_REQUIRE(event->alive, hipErrorInvalidHandle);
    if (Milestone const milestone = event->latest().milestone; !milestone.reached()) {
      stream->submit(makeOperation([milestone] { milestone.wait(); }));
    }
    return hipSuccess;
  }

  hipError_t addCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData) {
    return addHostCall(stream, [=] { callback(stream, hipSuccess, userData); });
  }

  hipError_t addHostFunction(hipStream_t stream, hipHostFn_t function, void* userData) {
    return addHostCall(stream, [=] { function(userData); });
  }

  hipError_t createEvent(unsigned flags, hipEvent_t& event) {
    event = Pool<ihipEvent_t>::instance().take();
    event->timed = (flags & hipEventDisableTiming) == 0;
    event->alive = true;
    return hipSuccess;
  }

  hipError_t destroyEvent(hipEvent_t event) {
    SEPTUM_HIP_REQUIRE(event->alive.exchange(false), hipErrorInvalidHandle);
    event->set({});
    Pool<ihipEvent_t>::instance().giveBack(event);
    return hipSuccess;
  }

  hipError_t recordEvent(hipEvent_t event, hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    SEPTUM_HIP_REQUIRE(event->alive, hipErrorInvalidHandle);
    auto time = event->timed ? std::make_shared<Clock::time_point>() : nullptr;
    auto const stamp = [time] {
      if (time) {
        *time = Clock::now();
      }
    };
    Milestone milestone;
    if (stream->isClear()) {
      stamp();
    } else {
      milestone = stream->submit(makeOperation(stamp));
    }
    event->set({milestone, std::move(time)});
    return faultStatus();
  }

  hipError_t queryEvent(hipEvent_t event) {
    SEPTUM_HIP_REQUIRE(event->alive, hipErrorInvalidHandle);
    return readiness(event->latest().milestone);
  }

  hipError_t synchronizeEvent(hipEvent_t event) {
    SEPTUM_HIP_REQUIRE(event->alive, hipErrorInvalidHandle);
    event->latest().milestone.wait();
    return faultStatus();
  }

  hipError_t elapsedTime(hipEvent_t start, hipEvent_t stop, float& milliseconds) {
    Recording const first = start->latest();
    Recording const second = stop->latest();
    SEPTUM_HIP_REQUIRE(first.time && second.time, hipErrorInvalidHandle);
    SEPTUM_HIP_TRY(readiness(second.milestone));
    SEPTUM_HIP_TRY(readiness(first.milestone));
    milliseconds = std::chrono::duration<float, std::milli>(*second.time - *first.time).count();
    return hipSuccess;
  }
}  // namespace septum::internal::driver
