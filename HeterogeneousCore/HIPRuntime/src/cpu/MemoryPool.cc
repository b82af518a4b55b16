#include "HeterogeneousCore/HIPRuntime/src/cpu/MemoryPool.h"

#include <algorithm>
#include <deque>

ihipMemPoolHandle_t::ihipMemPoolHandle_t(int device, size_t maxBytes) : device(device), maxBytes(maxBytes) {
  access[device] = hipMemAccessFlagsProtReadWrite;
}

bool ihipMemPoolHandle_t::take(size_t bytes) {
  std::lock_guard const lock(mutex);
  std::uint64_t& used = attributes[hipMemPoolAttrUsedMemCurrent];
  if (maxBytes != 0 && bytes > maxBytes - used) {
    return false;
  }
  attributes[hipMemPoolAttrReservedMemCurrent] = used += bytes;
  for (auto const peak : {hipMemPoolAttrUsedMemHigh, hipMemPoolAttrReservedMemHigh}) {
    attributes[peak] = std::max(attributes[peak], used);
  }
  return true;
}

void ihipMemPoolHandle_t::giveBack(size_t bytes) {
  std::lock_guard const lock(mutex);
  attributes[hipMemPoolAttrReservedMemCurrent] = attributes[hipMemPoolAttrUsedMemCurrent] -= bytes;
}

namespace septum::internal {
  namespace {
    struct Pools {
      static Pools& instance() {
        static auto* const pools = new Pools;
        return *pools;
      }

      Pools() {
        for (int device = 0; device < maxDevices; ++device) {
          current[device] = defaults[device] = &all.emplace_back(device, 0);
        }
      }

      std::mutex mutex;
      std::deque<MemoryPool> all;
      std::array<MemoryPool*, maxDevices> defaults{};
      std::array<std::atomic<MemoryPool*>, maxDevices> current{};
    };
  }  // namespace
}  // namespace septum::internal

namespace septum::internal::driver {
  hipError_t defaultPool(int device, hipMemPool_t& pool) {
    pool = Pools::instance().defaults[device];
    return hipSuccess;
  }

  hipError_t currentPool(int device, hipMemPool_t& pool) {
    pool = Pools::instance().current[device];
    return hipSuccess;
  }

  hipError_t choosePool(int device, hipMemPool_t pool) {
    SEPTUM_HIP_ARGUMENTS(pool->alive && pool->device == device);
    Pools::instance().current[device] = pool;
    return hipSuccess;
  }

  hipError_t createPool(int device, size_t maxBytes, hipMemPool_t& pool) {
    std::lock_guard const lock(Pools::instance().mutex);
    pool = &Pools::instance().all.emplace_back(device, maxBytes);
    return hipSuccess;
  }

  hipError_t destroyPool(hipMemPool_t pool) {
    MemoryPool* const byDefault = Pools::instance().defaults[pool->device];
    SEPTUM_HIP_ARGUMENTS(pool != byDefault && pool->alive.exchange(false));
    Pools::instance().current[pool->device].compare_exchange_strong(pool, byDefault);
    return hipSuccess;
  }

  hipError_t trimPool(hipMemPool_t pool, size_t /*keptBytes*/) {
    return pool->alive ? hipSuccess : hipErrorInvalidValue;
  }

  hipError_t getPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
    SEPTUM_HIP_ARGUMENTS(pool->alive);
    std::lock_guard const lock(pool->mutex);
    if (attribute < hipMemPoolAttrReleaseThreshold) {
      *static_cast<int*>(value) = static_cast<int>(pool->attributes[attribute]);
    } else {
      *static_cast<std::uint64_t*>(value) = pool->attributes[attribute];
    }
    return hipSuccess;
  }

  hipError_t setPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
    SEPTUM_HIP_ARGUMENTS(pool->alive);
    std::lock_guard const lock(pool->mutex);
    pool->attributes[attribute] = attribute < hipMemPoolAttrReleaseThreshold
                                      ? std::uint64_t{*static_cast<int*>(value) != 0}
                                      : *static_cast<std::uint64_t*>(value);
    return hipSuccess;
  }

  hipError_t getPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags& flags) {
    SEPTUM_HIP_ARGUMENTS(pool->alive);
    std::lock_guard const lock(pool->mutex);
    flags = pool->access[device];
    return hipSuccess;
  }

  hipError_t setPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags flags) {
    SEPTUM_HIP_ARGUMENTS(pool->alive);
    SEPTUM_HIP_REQUIRE(device != pool->device || flags == hipMemAccessFlagsProtReadWrite, hipErrorInvalidDevice);
    std::lock_guard const lock(pool->mutex);
    pool->access[device] = flags;
    return hipSuccess;
  }
}  // namespace septum::internal::driver
