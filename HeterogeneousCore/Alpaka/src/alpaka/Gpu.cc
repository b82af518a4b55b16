#include "HeterogeneousCore/Alpaka/interface/detail/Gpu.h"

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/Devices.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace alpaka {

  using septum::internal::DeviceScope;
  using septum::internal::offload::Allocator;

  namespace {
    bool hasEnded(hipError_t answer) {
      if (answer == hipErrorNotReady) {
        static_cast<void>(hipGetLastError());
        return false;
      }
      return hipCheck(answer, "work queued on the device failed");
    }

    /// A failure that has been thrown must not be found again after the next launch.
    void checkAllocation(hipError_t result, std::size_t bytes) {
      if (result != hipSuccess) {
        static_cast<void>(hipGetLastError());
        hipCheck(result, "an alpaka buffer needs " + std::to_string(bytes) + " bytes");
      }
    }

    bool isPinned(void const* address) {
      if (unsigned flags = 0; hipHostGetFlags(&flags, const_cast<void*>(address)) == hipSuccess)
        return true;
      static_cast<void>(hipGetLastError());
      return false;
    }

    /// A block of the cache, which goes back with the ticket of all that its stream has been given.
    class CachedBlock {
    public:
      CachedBlock(std::shared_ptr<QueueGpu::Devices> devices,
                  QueueGpu::DeviceStream& stream,
                  Allocator& allocator,
                  std::size_t bytes,
                  bool marksStream)
          : devices_(std::move(devices)),
            stream_(stream),
            allocator_(allocator),
            block_(allocator.take(bytes, stream)),
            marksStream_(marksStream) {}
      CachedBlock(CachedBlock const&) = delete;
      CachedBlock& operator=(CachedBlock const&) = delete;

      ~CachedBlock() {
        auto const ticket = stream_.nextTicket();
        allocator_.giveBack(block_, stream_, ticket);
        try {
          if (marksStream_) {
            DeviceScope const scope(stream_.device);
            stream_.markUpTo(ticket);
          }
        } catch (...) {  // NOLINT(bugprone-empty-catch): the device has failed, which the next wait reports
        }
      }

      void* data() const { return block_.data; }

    private:
      std::shared_ptr<QueueGpu::Devices> devices_;
      QueueGpu::DeviceStream& stream_;
      Allocator& allocator_;
      Allocator::Block block_;
      bool marksStream_;
    };

    /// It is destroyed by the queue's users: what it holds may need the driver, which its own thread must not call.
    struct HostTask {
      /// Of all queues, since one may be waiting for another.
      static inline std::atomic<std::ptrdiff_t> pending = 0;

      static void run(void* self) noexcept {
        static_cast<HostTask*>(self)->work();
        --pending;
        static_cast<HostTask*>(self)->hasRun = true;
      }

      std::function<void()> work;
      std::atomic<bool> hasRun = false;
    };
  }  // namespace

  std::size_t PlatformGpu::deviceCount() {
    auto const& survey = septum::internal::survey();
    return survey.status == PlatformStatus::Success ? survey.devices.size() : 0;
  }

  detail::Memory PlatformGpu::allocateMapped(std::size_t bytes) {
    void* data = nullptr;
    checkAllocation(hipHostMalloc(&data, bytes, septum::internal::offload::pinnedFlags), bytes);
    return {data, [](void* owned) { static_cast<void>(hipHostFree(owned)); }};
  }

  hipDeviceProp_t const& DevGpu::properties() const {
    // Asking takes about a millisecond, and modules do it for each event.
    static auto const all = [] {
      std::vector<hipDeviceProp_t> result(PlatformGpu::deviceCount());
      for (std::size_t index = 0; index < result.size(); ++index)
        hipCheck(hipGetDeviceProperties(&result[index], static_cast<int>(index)));
      return result;
    }();
    return all.at(index_);
  }

  void DevGpu::wait() const {
    DeviceScope const scope(index_);
    hipCheck(hipDeviceSynchronize());
  }

  detail::Memory DevGpu::allocate(std::size_t bytes) const {
    DeviceScope const scope(index_);
    void* data = nullptr;
    checkAllocation(hipMalloc(&data, bytes), bytes);
    return {data, [](void* owned) { static_cast<void>(hipFree(owned)); }};
  }

  EventGpu::EventGpu(DevGpu const& device, bool busyWaiting) : device_(device) {
    DeviceScope const scope(device.getNativeHandle());
    hipEvent_t event = nullptr;
    hipCheck(hipEventCreateWithFlags(&event, hipEventDisableTiming | (busyWaiting ? 0 : hipEventBlockingSync)));
    event_.reset(event, [](hipEvent_t owned) { static_cast<void>(hipEventDestroy(owned)); });
  }

  bool EventGpu::isComplete() const { return hasEnded(hipEventQuery(getNativeHandle())); }

  void EventGpu::wait() const { hipCheck(hipEventSynchronize(getNativeHandle())); }

  struct QueueGpu::State {
    State(std::shared_ptr<Devices> all, DeviceStream& own, bool ofFramework, bool blocks)
        : devices(std::move(all)), stream(own), isOfFramework(ofFramework), isBlocking(blocks) {}
    State(State const&) = delete;
    State& operator=(State const&) = delete;

    ~State() {
      if (!tasks.empty() && !tasks.back().hasRun)
        static_cast<void>(hipStreamSynchronize(stream.handle));
    }

    template <class Work>
    void submit(Work work) {
      DeviceScope const scope(stream.device);
      work(stream.handle.get());
      if (isBlocking || devices->settings.isSynchronous)
        wait();
    }

    void wait() {
      hipCheck(hipStreamSynchronize(stream.handle), "work queued on the device failed");
      dropEndedTasks();
    }

    void dropEndedTasks() {
      std::list<HostTask> ended;  // Destroyed after the lock is released.
      std::lock_guard const lock(mutex);
      while (!tasks.empty() && tasks.front().hasRun)
        ended.splice(ended.end(), tasks, tasks.begin());
    }

    detail::Memory take(Allocator& allocator, std::size_t bytes) const {
      DeviceScope const scope(stream.device);
      auto const block = std::make_shared<CachedBlock>(devices, stream, allocator, bytes, !isOfFramework);
      return {block, block->data()};
    }

    std::shared_ptr<Devices> const devices;
    DeviceStream& stream;
    bool const isOfFramework, isBlocking;
    std::mutex mutex;
    std::list<HostTask> tasks;
  };

  QueueGpu::QueueGpu(DevGpu const& device, bool isBlocking) {
    static std::atomic<std::uint64_t> made = 0;
    auto devices = septum::internal::offload::sharedDevices();
    DeviceStream& stream = devices->stream(device.getNativeHandle(), made++);
    state_ = std::make_shared<State>(std::move(devices), stream, false, isBlocking);
  }

  QueueGpu::QueueGpu(std::shared_ptr<Devices> devices, DeviceStream& stream)
      : state_(std::make_shared<State>(std::move(devices), stream, true, false)) {}

  DevGpu QueueGpu::device() const { return DevGpu(state_->stream.device); }

  QueueGpu::DeviceStream& QueueGpu::deviceStream() const { return state_->stream; }

  hipStream_t QueueGpu::getNativeHandle() const { return state_->stream.handle; }

  bool QueueGpu::isEmpty() const { return hasEnded(hipStreamQuery(getNativeHandle())); }

  void QueueGpu::wait() const { state_->wait(); }

  void QueueGpu::record(EventGpu const& event) const {
    state_->submit([&](hipStream_t stream) { hipCheck(hipEventRecord(event.getNativeHandle(), stream)); });
  }

  void QueueGpu::follow(EventGpu const& event) const {
    state_->submit([&](hipStream_t stream) { hipCheck(hipStreamWaitEvent(stream, event.getNativeHandle(), 0)); });
  }

  void QueueGpu::upload(void* to, void const* from, std::size_t bytes) const {
    state_->submit([&](hipStream_t stream) {
      // A driver may read pageable memory at once, ahead of a host task that is still to write it.
      if (HostTask::pending != 0 && !isPinned(from))
        state_->wait();
      hipCheck(hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream));
    });
  }

  void QueueGpu::copy(void* to, void const* from, std::size_t bytes) const {
    state_->submit([&](hipStream_t stream) { hipCheck(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream)); });
  }

  void QueueGpu::set(void* to, int byte, std::size_t bytes) const {
    state_->submit([&](hipStream_t stream) { hipCheck(hipMemsetAsync(to, byte, bytes, stream)); });
  }

  void QueueGpu::launch(void (*start)(void*, hipStream_t), void* argument) const {
    state_->submit([&](hipStream_t stream) {
      start(argument, stream);
      hipCheck(hipGetLastError(), "alpaka::exec could not launch the kernel");
    });
  }

  void QueueGpu::addHostTask(std::function<void()> task) const {
    state_->dropEndedTasks();
    std::list<HostTask> added(1);
    added.front().work = std::move(task);
    state_->submit([&](hipStream_t stream) {
      std::lock_guard const lock(state_->mutex);
      hipCheck(hipLaunchHostFunc(stream, &HostTask::run, &added.front()));
      ++HostTask::pending;
      state_->tasks.splice(state_->tasks.end(), added);
    });
  }

  detail::Memory QueueGpu::allocate(std::size_t bytes) const {
    return state_->take(state_->devices->memoryOf(state_->stream.device), bytes);
  }

  detail::Memory QueueGpu::allocateMapped(std::size_t bytes) const {
    return state_->take(state_->devices->pinnedMemory(), bytes);
  }

}  // namespace alpaka
