#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <hip/hip_runtime.h>

#include "HeterogeneousCore/Alpaka/interface/detail/Host.h"

namespace septum::internal::offload {
  class Devices;
  class DeviceStream;
}  // namespace septum::internal::offload

// A GPU as the host sees it. A process has only one kind, so NVIDIA's and AMD's types are names for the same classes.
namespace alpaka {

  class DevGpu;
  class QueueGpuBlocking;
  class QueueGpu;
  class EventGpu;

  struct PlatformGpu : detail::PlatformKind {
    using DeviceType = DevGpu;

    /// None, unless the built code suits all.
    static std::size_t deviceCount();
    static detail::Memory allocateMapped(std::size_t bytes);
  };

  class DevGpu : public detail::DeviceKind {
  public:
    using DeviceType = DevGpu;
    using PlatformType = PlatformGpu;
    using BlockingQueue = QueueGpuBlocking;
    using NonBlockingQueue = QueueGpu;
    using EventType = EventGpu;

    explicit DevGpu(int index) : index_(index) {}

    int getNativeHandle() const { return index_; }
    hipDeviceProp_t const& properties() const;
    std::string name() const { return properties().name; }
    std::size_t lanes() const { return properties().warpSize; }
    std::size_t memoryBytes() const { return properties().totalGlobalMem; }
    void wait() const;
    detail::Memory allocate(std::size_t bytes) const;

    friend bool operator==(DevGpu const& a, DevGpu const& b) { return a.index_ == b.index_; }

  private:
    int index_;
  };

  class EventGpu : public detail::EventKind {
  public:
    using DeviceType = DevGpu;

    explicit EventGpu(DevGpu const& device, bool busyWaiting = true);

    DevGpu device() const { return device_; }
    hipEvent_t getNativeHandle() const { return static_cast<hipEvent_t>(event_.get()); }
    bool isComplete() const;
    void wait() const;

    friend bool operator==(EventGpu const& a, EventGpu const& b) { return a.event_ == b.event_; }

  private:
    DevGpu device_;
    std::shared_ptr<void> event_;
  };

  /// Work on one of the streams that all device modules share.
  class QueueGpu : public detail::QueueKind {
  public:
    using DeviceType = DevGpu;
    using Devices = ::septum::internal::offload::Devices;
    using DeviceStream = ::septum::internal::offload::DeviceStream;

    explicit QueueGpu(DevGpu const& device) : QueueGpu(device, false) {}
    /// For the framework, which must mark the stream after each module's call: dropped buffers wait for such a mark.
    QueueGpu(std::shared_ptr<Devices> devices, DeviceStream& stream);

    DevGpu device() const;
    DeviceStream& deviceStream() const;
    hipStream_t getNativeHandle() const;
    bool isEmpty() const;
    void wait() const;
    void record(EventGpu const& event) const;
    void follow(EventGpu const& event) const;
    void follow(EventCpu const&) const {}

    /// The task runs on a thread of the driver, so it must not use the device or throw.
    template <class Task>
    void runOnHost(Task&& task) const {
      // Untyped, since under nvcc g++ warns of a capture whose type is in an unnamed namespace.
      std::shared_ptr<void> const owned = std::make_shared<std::decay_t<Task>>(std::forward<Task>(task));
      addHostTask([owned] { (*static_cast<std::decay_t<Task>*>(owned.get()))(); });
    }
    void upload(void* to, void const* from, std::size_t bytes) const;
    void copy(void* to, void const* from, std::size_t bytes) const;
    void set(void* to, int byte, std::size_t bytes) const;
    /// Calls `start` with the stream, while its device is current, and checks the launch that it makes.
    template <class Start>
    void launch(Start start) const {
      launch([](void* self, hipStream_t stream) { (*static_cast<Start*>(self))(stream); }, &start);
    }

    /// From the cache. Once dropped, they go to others only after the work that this queue has been given by then.
    detail::Memory allocate(std::size_t bytes) const;
    detail::Memory allocateMapped(std::size_t bytes) const;

    friend bool operator==(QueueGpu const& a, QueueGpu const& b) { return a.state_ == b.state_; }

  protected:
    QueueGpu(DevGpu const& device, bool isBlocking);

  private:
    struct State;

    void addHostTask(std::function<void()> task) const;
    void launch(void (*start)(void*, hipStream_t), void* argument) const;

    std::shared_ptr<State> state_;
  };

  class QueueGpuBlocking : public QueueGpu {
  public:
    explicit QueueGpuBlocking(DevGpu const& device) : QueueGpu(device, true) {}
  };

#ifdef ALPAKA_ACC_GPU_CUDA_ENABLED
  using PlatformCudaRt = PlatformGpu;
  using DevCudaRt = DevGpu;
  using QueueCudaRtBlocking = QueueGpuBlocking;
  using QueueCudaRtNonBlocking = QueueGpu;
  using EventCudaRt = EventGpu;
#else
  using PlatformHipRt = PlatformGpu;
  using DevHipRt = DevGpu;
  using QueueHipRtBlocking = QueueGpuBlocking;
  using QueueHipRtNonBlocking = QueueGpu;
  using EventHipRt = EventGpu;
#endif

}  // namespace alpaka
