// Turns a launch into an operation of its stream, and spreads its blocks over threads.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <shared_mutex>
#include <string>
#include <unordered_map>

#include "FWCore/Utilities/interface/CallContext.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/Cooperative.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/Device.h"

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace septum::internal {
  namespace {
    /// A grid that takes less is not worth waking other threads for.
    constexpr std::chrono::microseconds longGrid{50};

    class Kernels {
    public:
      static Kernels& instance() {
        static auto* const kernels = new Kernels;
        return *kernels;
      }

      void add(void const* address, KernelInfo& info) {
        std::lock_guard const lock(mutex_);
        table_.emplace(address, &info);
      }

      KernelInfo* find(void const* address) {
        std::shared_lock const lock(mutex_);
        auto const found = table_.find(address);
        return found == table_.end() ? nullptr : found->second;
      }

    private:
      std::shared_mutex mutex_;
      std::unordered_map<void const*, KernelInfo*> table_;
    };

    size_t chunkOf(RunningGrid const& grid, size_t blocks, size_t threads) {
      // A sweep is only as fast as its runs of indices are long.
      constexpr size_t longRun = 4096;
      size_t const least =
          grid.call->info().sweeps ? std::min(longRun / grid.threads.x, (blocks - 1) / threads + 1) : 1;
      return std::max(blocks / (16 * threads), least);
    }

    /// Blocks that any thread may take, in order. Its owner takes them too, and waits only for those that others have
    /// begun, so the grid ends even if no helper ever comes.
    class SharedBlocks {
    public:
      SharedBlocks(RunningGrid const& grid, size_t first, size_t threads)
          : grid_(grid),
            end_(volume(grid.blocks)),
            chunk_(chunkOf(grid, end_ - first, threads)),
            next_(first),
            unfinished_(end_ - first) {}

      void take() {
        size_t done = 0;
        for (size_t first = 0; (first = next_.fetch_add(chunk_)) < end_;) {
          size_t const last = std::min(first + chunk_, end_);
          runBlocks(grid_, first, last);
          done += last - first;
        }
        std::lock_guard const lock(mutex_);
        unfinished_ -= done;
        finished_.notify_one();
      }

      void wait() {
        std::unique_lock lock(mutex_);
        finished_.wait(lock, [this] { return unfinished_ == 0; });
      }

    private:
      RunningGrid grid_;
      size_t end_;
      size_t chunk_;
      std::atomic<size_t> next_;
      std::mutex mutex_;
      std::condition_variable finished_;
      size_t unfinished_;
    };

    /// A task for one of TBB's threads. TBB's library is not instrumented, so the thread sanitizer must be told that
    /// the copy which TBB makes is handed over in good order.
    class Helper {
    public:
      explicit Helper(std::shared_ptr<SharedBlocks> blocks) : blocks_(std::move(blocks)) {}

      Helper(Helper const& other) : blocks_(other.blocks_) {
#ifdef __SANITIZE_THREAD__
        __tsan_release(this);
#endif
      }

      void operator()() const {
#ifdef __SANITIZE_THREAD__
        __tsan_acquire(const_cast<Helper*>(this));  // Its C interface takes a void*.
#endif
        blocks_->take();
      }

    private:
      std::shared_ptr<SharedBlocks> blocks_;
    };

    class KernelRun final : public Operation {
    public:
      KernelRun(std::unique_ptr<KernelCall> call, LaunchShape const& shape, bool cooperative)
          : call_(std::move(call)),
            grid_{.call = call_.get(),
                  .blocks = shape.grid,
                  .threads = shape.block,
                  .poisonedSharedBytes = isChecking() ? shape.sharedBytes : 0},
            cooperative_(cooperative) {
        if (isChecking()) {
          bool const isModule = currentCall != nullptr && currentCall->module != nullptr;
          owner_ = isModule ? "module '" + currentCall->module->moduleLabel() + "'" : "this program";
          grid_.owner = owner_.c_str();
        }
        if (!cooperative && volume(shape.grid) > 1) {
          launcherArena_.emplace(tbb::task_arena::attach{});
        }
      }

      void run() noexcept override {
        if (cooperative_) {
          runCooperatively(grid_);
        } else if (launcherArena_) {
          runManyBlocks();
        } else {
          runBlocks(grid_, 0, 1);
        }
      }

    private:
      void runManyBlocks() {
        std::atomic_ref const wasLong(call_->info().wasLong);
        size_t const blocks = volume(grid_.blocks);
        size_t done = 0;
        bool isLong = wasLong.load(std::memory_order_relaxed);
        for (auto const start = Clock::now(); !isLong && done < blocks;) {
          size_t const last = std::min(8 * done + 1, blocks);
          runBlocks(grid_, std::exchange(done, last), last);
          isLong = Clock::now() - start > longGrid;
        }
        if (done < blocks) {
          isLong = share(done) > longGrid || done > 0;
        }
        if (isLong != wasLong.load(std::memory_order_relaxed)) {
          wasLong.store(isLong, std::memory_order_relaxed);
        }
      }

      /// Runs the blocks from `first` with the help of TBB's threads, and returns about how long one would have taken.
      Clock::duration share(size_t first) {
        // For launches from threads that TBB does not know.
        static auto* const defaultArena = new tbb::task_arena(driver::inventory().devices.front().multiProcessorCount);
        tbb::task_arena& arena = launcherArena_->is_active() ? *launcherArena_ : *defaultArena;
        size_t const threads =
            std::min({static_cast<size_t>(arena.max_concurrency()),
                      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                      volume(grid_.blocks) - first});
        auto const blocks = std::make_shared<SharedBlocks>(grid_, first, threads);
        for (size_t helper = 1; helper < threads; ++helper) {
          arena.enqueue(Helper(blocks));
        }
        auto const start = Clock::now();
        blocks->take();
        blocks->wait();
        return (Clock::now() - start) * static_cast<int>(threads);
      }

      std::unique_ptr<KernelCall> call_;
      RunningGrid grid_;
      bool cooperative_;
      std::string owner_;
      std::optional<tbb::task_arena> launcherArena_;
    };

    /// Whether AMD's runtime would accept what the CPU could run anyway.
    hipError_t checkAsAmd(KernelInfo const& kernel, LaunchShape const& shape) {
      auto const fits = [](size_t blocks, size_t threads) { return blocks * threads <= UINT32_MAX; };
      if (!fits(shape.grid.x, shape.block.x) || !fits(shape.grid.y, shape.block.y) ||
          !fits(shape.grid.z, shape.block.z)) {
        return hipErrorInvalidConfiguration;
      }
      if (kernel.maxThreads != 0 && volume(shape.block) > kernel.maxThreads) {
        std::fprintf(stderr, "HIP on the CPU: a block of %zu threads exceeds its kernel's __launch_bounds__(%u)\n",
                     volume(shape.block), kernel.maxThreads);
        return hipErrorLaunchFailure;
      }
      return hipSuccess;
    }

    hipError_t submit(std::unique_ptr<KernelCall> call, LaunchShape const& shape, bool cooperative) {
      SEPTUM_HIP_FIND_STREAM(shape.stream);
      SEPTUM_HIP_TRY(faultStatus());
      SEPTUM_HIP_TRY(isChecking() ? checkAsAmd(call->info(), shape) : hipSuccess);
      stream->submit(std::make_unique<KernelRun>(std::move(call), shape, cooperative));
      return hipSuccess;
    }
  }  // namespace

  bool registerKernel(void const* address, KernelInfo& info) {
    Kernels::instance().add(address, info);
    return true;
  }

  void PendingLaunch::submit(KernelCall* call) const {
    std::unique_ptr<KernelCall> owned(call);
    LaunchShape const shape{grid_, block_, sharedBytes_, stream_};
    if (report(checkShape(shape)) == hipSuccess) {
      report(internal::submit(std::move(owned), shape, false));
    }
  }
}  // namespace septum::internal

namespace septum::internal::driver {
  hipError_t launch(void const* kernel, LaunchShape const& shape, void** arguments, bool cooperative) {
    KernelInfo* const info = Kernels::instance().find(kernel);
    SEPTUM_HIP_REQUIRE(info, hipErrorInvalidDeviceFunction);
    std::unique_ptr<KernelCall> call(info->bind(arguments));
    SEPTUM_HIP_ARGUMENTS(call);
    if (cooperative) {
      int perCore = 0;
      SEPTUM_HIP_TRY(residentBlocks(kernel, static_cast<int>(volume(shape.block)), shape.sharedBytes, perCore));
      size_t const cores = inventory().devices.front().multiProcessorCount;
      SEPTUM_HIP_REQUIRE(volume(shape.grid) <= perCore * cores, hipErrorCooperativeLaunchTooLarge);
      SEPTUM_HIP_REQUIRE(reserveCooperativeThreads(volume(shape.grid)), hipErrorLaunchOutOfResources);
    }
    return submit(std::move(call), shape, cooperative);
  }

  hipError_t describeKernel(void const* kernel, hipFuncAttributes& attributes) {
    KernelInfo const* const info = Kernels::instance().find(kernel);
    SEPTUM_HIP_REQUIRE(info, hipErrorInvalidDeviceFunction);
    attributes.maxThreadsPerBlock =
        static_cast<int>(info->maxThreads != 0 ? std::min(info->maxThreads, maxThreadsInBlock) : maxThreadsInBlock);
    attributes.maxDynamicSharedSizeBytes = maxSharedBytes;
    return inventory().error;
  }

  hipError_t setKernelAttribute(void const* kernel, hipFuncAttribute attribute, int value) {
    hipFuncAttributes limits{};
    SEPTUM_HIP_TRY(describeKernel(kernel, limits));
    bool const isSize = attribute == hipFuncAttributeMaxDynamicSharedMemorySize;
    SEPTUM_HIP_ARGUMENTS(isSize ? value >= 0 && value <= limits.maxDynamicSharedSizeBytes
                                : value >= -1 && value <= 100);
    return hipSuccess;
  }

  hipError_t residentBlocks(void const* kernel, int blockSize, size_t sharedBytes, int& blocks) {
    hipFuncAttributes limits{};
    SEPTUM_HIP_TRY(describeKernel(kernel, limits));
    auto const& device = inventory().devices.front();
    blocks = 0;
    if (blockSize <= limits.maxThreadsPerBlock && sharedBytes <= maxSharedBytes) {
      blocks = std::min({device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / blockSize,
                         static_cast<int>(device.sharedMemPerMultiprocessor / std::max<size_t>(sharedBytes, 1))});
    }
    return hipSuccess;
  }
}  // namespace septum::internal::driver
