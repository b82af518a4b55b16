// Device memory is host memory. A table of the allocations gives pointers their kind and copies their bounds.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>
#include <shared_mutex>

#include "HeterogeneousCore/HIPRuntime/src/cpu/Device.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/MemoryPool.h"

namespace septum::internal {
  namespace {
    constexpr size_t alignment = 256;

    struct Allocation {
      std::uintptr_t start;
      size_t size;
      hipMemoryType type;
      unsigned flags;
      int device;
      /// Whether the memory is the user's own, from hipHostRegister.
      bool registered;
      MemoryPool* pool = nullptr;

      void leavePool() const {
        if (pool != nullptr) {
          pool->giveBack(size);
        }
      }
    };

    std::uintptr_t addressOf(void const* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

    class Allocations {
    public:
      static Allocations& instance() {
        // Never destroyed: static destructors may still free memory.
        static auto* const allocations = new Allocations;
        return *allocations;
      }

      /// False if it overlaps another.
      bool add(void* pointer, Allocation const& allocation) {
        std::lock_guard const lock(mutex_);
        auto const* const last = lastFrom(static_cast<char*>(pointer) + allocation.size - 1);
        bool const overlaps = last != nullptr && last->start + last->size > allocation.start;
        return !overlaps && table_.emplace(pointer, allocation).second;
      }

      /// For fresh memory, which can only overlap what was registered and then freed without being unregistered.
      void replace(void* pointer, Allocation const& allocation) {
        std::lock_guard const lock(mutex_);
        table_.erase(table_.lower_bound(pointer), table_.lower_bound(static_cast<char*>(pointer) + allocation.size));
        table_.emplace(pointer, allocation);
      }

      size_t bytes() {
        std::shared_lock const lock(mutex_);
        size_t sum = 0;
        for (auto const& [pointer, allocation] : table_) {
          sum += allocation.type == hipMemoryTypeHost ? 0 : allocation.size;
        }
        return sum;
      }

      std::optional<Allocation> holding(void const* pointer) {
        std::shared_lock const lock(mutex_);
        auto const* const last = lastFrom(pointer);
        return last != nullptr && addressOf(pointer) - last->start < last->size ? std::optional(*last) : std::nullopt;
      }

      /// Removes the one that starts at `pointer`, if `wanted` accepts it.
      template <class Wanted>
      std::optional<Allocation> remove(void* pointer, Wanted wanted) {
        std::lock_guard const lock(mutex_);
        auto const found = table_.find(pointer);
        if (found == table_.end() || !wanted(found->second)) {
          return std::nullopt;
        }
        found->second.leavePool();
        return table_.extract(found).mapped();
      }

      void releaseAllOf(int device) {
        std::lock_guard const lock(mutex_);
        std::erase_if(table_, [device](auto const& entry) {
          if (entry.second.device == device && !entry.second.registered) {
            entry.second.leavePool();
            std::free(entry.first);
          }
          return entry.second.device == device;
        });
      }

    private:
      Allocation const* lastFrom(void const* pointer) const {
        auto const after = table_.upper_bound(pointer);
        return after == table_.begin() ? nullptr : &std::prev(after)->second;
      }

      std::shared_mutex mutex_;
      std::map<void*, Allocation, std::less<>> table_;
    };

    hipError_t allocateOn(
        int device, hipMemoryType type, size_t size, unsigned flags, void*& pointer, MemoryPool* pool = nullptr) {
      SEPTUM_HIP_TRY(driver::inventory().error);
      SEPTUM_HIP_REQUIRE(size <= driver::inventory().devices[device].totalGlobalMem, hipErrorOutOfMemory);
      SEPTUM_HIP_REQUIRE(posix_memalign(&pointer, alignment, size) == 0, hipErrorOutOfMemory);
      if (isChecking()) {
        std::memset(pointer, poisonByte, size);
      }
      Allocations::instance().replace(pointer, {addressOf(pointer), size, type, flags, device, false, pool});
      return hipSuccess;
    }

    /// Waits for the work that may still use the memory, as HIP does.
    template <class Wanted>
    bool removeWhenIdle(void* pointer, Wanted wanted) {
      auto const allocation = Allocations::instance().remove(pointer, wanted);
      if (allocation) {
        for (size_t device = 0; device < driver::inventory().devices.size(); ++device) {
          Device::at(static_cast<int>(device)).synchronize();
        }
      }
      return allocation.has_value();
    }

    /// One side of a copy or fill.
    struct Region {
      Region(void const* pointer, size_t pitch, size_t width, size_t height) {
        auto const allocation = Allocations::instance().holding(pointer);
        size_t size = 0;
        known = allocation.has_value();
        inBounds = !__builtin_mul_overflow(pitch, height - 1, &size) && !__builtin_add_overflow(size, width, &size) &&
                   size <= (known ? allocation->start + allocation->size : PTRDIFF_MAX) - addressOf(pointer);
      }

      bool known;
      bool inBounds;
    };

    void perform(driver::Copy const& copy) {
      for (size_t row = 0; row < copy.height; ++row) {
        std::memmove(static_cast<char*>(copy.to) + row * copy.toPitch,
                     static_cast<char const*>(copy.from) + row * copy.fromPitch, copy.width);
      }
    }

    hipError_t submitStaged(driver::Copy copy, Stream& stream) {
      std::unique_ptr<char[]> staged(new (std::nothrow) char[copy.width * copy.height]);
      SEPTUM_HIP_REQUIRE(staged, hipErrorOutOfMemory);
      perform({staged.get(), copy.width, copy.from, copy.fromPitch, copy.width, copy.height, copy.kind});
      copy.from = staged.get();
      copy.fromPitch = copy.width;
      stream.submit(makeOperation([copy, staged = std::move(staged)] { perform(copy); }));
      return hipSuccess;
    }
  }  // namespace

  void releaseMemoryOf(int device) { Allocations::instance().releaseAllOf(device); }
}  // namespace septum::internal

namespace septum::internal::driver {
  hipError_t allocate(hipMemoryType type, size_t size, unsigned flags, void*& pointer) {
    return allocateOn(Device::current().index(), type, size, flags, pointer);
  }

  hipError_t allocateAsync(size_t size, hipStream_t handle, void*& pointer) {
    SEPTUM_HIP_FIND_STREAM(handle);
    MemoryPool* pool = nullptr;
    SEPTUM_HIP_TRY(currentPool(stream->device.index(), pool));
    return allocateFromPool(pool, size, handle, pointer);
  }

  hipError_t allocateFromPool(hipMemPool_t pool, size_t size, hipStream_t handle, void*& pointer) {
    SEPTUM_HIP_FIND_STREAM(handle);
    SEPTUM_HIP_ARGUMENTS(pool->alive);
    SEPTUM_HIP_TRY(inventory().error);
    SEPTUM_HIP_REQUIRE(size <= inventory().devices[pool->device].totalGlobalMem && pool->take(size),
                       hipErrorOutOfMemory);
    hipError_t const error = allocateOn(pool->device, hipMemoryTypeDevice, size, 0, pointer, pool);
    if (error != hipSuccess) {
      pool->giveBack(size);
    }
    return error;
  }

  hipError_t releaseDevice(void* pointer) {
    SEPTUM_HIP_ARGUMENTS(pointer == nullptr ||
                         removeWhenIdle(pointer, [](auto const& found) { return !found.registered; }));
    std::free(pointer);
    return hipSuccess;
  }

  hipError_t releaseHost(void* pointer) {
    SEPTUM_HIP_ARGUMENTS(removeWhenIdle(
        pointer, [](auto const& found) { return !found.registered && found.type == hipMemoryTypeHost; }));
    std::free(pointer);
    return hipSuccess;
  }

  hipError_t releaseAsync(void* pointer, hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    SEPTUM_HIP_ARGUMENTS(
        Allocations::instance().remove(pointer, [](auto const& found) { return found.type == hipMemoryTypeDevice; }));
    stream->submit(makeOperation([pointer] { std::free(pointer); }));
    return hipSuccess;
  }

  hipError_t registerHost(void* pointer, size_t size, unsigned flags) {
    SEPTUM_HIP_ARGUMENTS(size <= PTRDIFF_MAX - addressOf(pointer));
    Allocation const allocation{addressOf(pointer), size, hipMemoryTypeHost, flags, Device::current().index(), true};
    return Allocations::instance().add(pointer, allocation) ? hipSuccess : hipErrorHostMemoryAlreadyRegistered;
  }

  hipError_t unregisterHost(void* pointer) {
    return removeWhenIdle(pointer, [](auto const& found) { return found.registered; })
               ? hipSuccess
               : hipErrorHostMemoryNotRegistered;
  }

  hipError_t describePointer(void const* pointer, hipPointerAttribute_t& attributes) {
    auto const allocation = Allocations::instance().holding(pointer);
    // HIP takes a pointer to constant, and gives it back as writable.
    auto* const address = const_cast<void*>(pointer);
    attributes.type = allocation ? allocation->type : hipMemoryTypeUnregistered;
    attributes.device = allocation ? allocation->device : hipInvalidDeviceId;
    attributes.allocationFlags = allocation ? allocation->flags : 0;
    attributes.devicePointer = allocation ? address : nullptr;
    attributes.hostPointer = attributes.type == hipMemoryTypeDevice ? nullptr : address;
    return hipSuccess;
  }

  hipError_t memoryInfo(size_t& free, size_t& total) {
    SEPTUM_HIP_TRY(inventory().error);
    total = inventory().devices.front().totalGlobalMem;
    free = total - std::min(total, Allocations::instance().bytes());
    return hipSuccess;
  }

  hipError_t prefetch(void const* pointer, size_t size, int device, hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    return advise(pointer, size, hipMemAdviseSetPreferredLocation, device);
  }

  hipError_t advise(void const* pointer, size_t size, hipMemoryAdvise /*advice*/, int /*device*/) {
    return Region(pointer, size, size, 1).inBounds ? hipSuccess : hipErrorInvalidValue;
  }

  hipError_t locateSymbol(Symbol& /*symbol*/) { return hipSuccess; }

  hipError_t copy(Copy const& copy, hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    Region const to(copy.to, copy.toPitch, copy.width, copy.height);
    Region const from(copy.from, copy.fromPitch, copy.width, copy.height);
    SEPTUM_HIP_ARGUMENTS(to.inBounds && from.inBounds);
    // The table lacks __device__ variables, for which the kind of copy vouches.
    bool const toPageable = !to.known && copy.kind != hipMemcpyHostToDevice && copy.kind != hipMemcpyDeviceToDevice;
    bool const fromPageable = !from.known && copy.kind != hipMemcpyDeviceToHost && copy.kind != hipMemcpyDeviceToDevice;
    if (!toPageable && !fromPageable) {
      stream->submit(makeOperation([copy] { perform(copy); }));
      return hipSuccess;
    }
    // As on a GPU, the caller may reuse pageable memory as soon as the call returns.
    if (copy.kind == hipMemcpyHostToDevice && (isChecking() || !stream->isClear())) {
      return submitStaged(copy, *stream);
    }
    stream->clear();
    perform(copy);
    return hipSuccess;
  }

  hipError_t fill(Fill const& fill, hipStream_t handle) {
    SEPTUM_HIP_FIND_STREAM(handle);
    SEPTUM_HIP_ARGUMENTS(Region(fill.to, fill.pitch, fill.width, fill.height).inBounds);
    stream->submit(makeOperation([fill] {
      for (size_t row = 0; row < fill.height; ++row) {
        std::memset(static_cast<char*>(fill.to) + row * fill.pitch, fill.value, fill.width);
      }
    }));
    return hipSuccess;
  }
}  // namespace septum::internal::driver
