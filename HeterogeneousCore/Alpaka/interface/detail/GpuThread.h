#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <hip/hip_runtime.h>

#include "HeterogeneousCore/Alpaka/interface/detail/Atomics.h"
#include "HeterogeneousCore/Alpaka/interface/detail/InKernel.h"

namespace alpaka::detail {

  /// HIP's kernel language. Host files get only the declarations, which is enough for the kernels in their headers.
  struct GpuThread : AcceleratorKind {
#ifdef ALPAKA_ACC_GPU_CUDA_ENABLED
    using LaneMask = std::uint32_t;
#else
    using LaneMask = std::uint64_t;
#endif

    enum class Place { gridBlocks, blockThreads, blockIndex, threadIndex };
    ALPAKA_FN_HOST_ACC static dim3 read(Place place);

    ALPAKA_FN_ACC static void* dynamicShared();
    ALPAKA_FN_ACC static void barrier();
    ALPAKA_FN_ACC static int countAtBarrier(bool predicate);
    template <class Scope>
    ALPAKA_FN_ACC static void fence();

    template <class Scope, class T>
    ALPAKA_FN_ACC static T compareAndSwap(T* address, T compare, T value);
    template <class Operation, class Scope, class T>
    ALPAKA_FN_ACC static T atomically(T* address, T value);

    ALPAKA_FN_ACC static int lanes();
    ALPAKA_FN_ACC static LaneMask activeLanes();
    ALPAKA_FN_ACC static LaneMask vote(bool predicate);
    template <Shuffle how, class T>
    ALPAKA_FN_ACC static T shuffle(T value, int lane, int width);

    ALPAKA_FN_ACC static int bitsSet(unsigned long long bits);
    ALPAKA_FN_ACC static int firstBitSet(unsigned long long bits);
    template <class T>
    ALPAKA_FN_HOST_ACC static T smaller(T a, T b) {
      return std::fmin(a, b);
    }
    template <class T>
    ALPAKA_FN_HOST_ACC static T larger(T a, T b) {
      return std::fmax(a, b);
    }
    ALPAKA_FN_ACC static float inverseRoot(float value);
    ALPAKA_FN_ACC static double inverseRoot(double value);
  };

#ifdef SEPTUM_ALPAKA_DEVICE_COMPILER

  template <class T>
  using AtomicWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

  template <class To, class From>
  __device__ To sameBits(From value) {
    static_assert(sizeof(To) == sizeof(From), "a GPU has atomic operations only on 32 and 64 bits");
    To result;
    __builtin_memcpy(&result, &value, sizeof(To));
    return result;
  }

  // Also for the host, though never called there, since getIdx and getWorkDiv are for both sides.
  __host__ __device__ inline dim3 GpuThread::read([[maybe_unused]] Place place) {
#if defined(SEPTUM_DETAIL_GPU_PASS) || defined(SEPTUM_BACKEND_CPU)
    switch (place) {
      case Place::gridBlocks:
        return {gridDim.x, gridDim.y, gridDim.z};
      case Place::blockThreads:
        return {blockDim.x, blockDim.y, blockDim.z};
      case Place::blockIndex:
        return {blockIdx.x, blockIdx.y, blockIdx.z};
      case Place::threadIndex:
        return {threadIdx.x, threadIdx.y, threadIdx.z};
    }
#endif
    return {};
  }

  __device__ inline void* GpuThread::dynamicShared() {
    extern __shared__ float4 alpakaDynamicShared[];
    return alpakaDynamicShared;
  }

  __device__ inline void GpuThread::barrier() { __syncthreads(); }
  __device__ inline int GpuThread::countAtBarrier(bool predicate) { return __syncthreads_count(predicate); }

  template <class Scope>
  __device__ void GpuThread::fence() {
    if constexpr (std::is_same_v<Scope, memory_scope::Block>)
      __threadfence_block();
    else
      __threadfence();
  }

  template <class Scope, class T>
  __device__ T GpuThread::compareAndSwap(T* address, T compare, T value) {
    using Word = AtomicWord<T>;
    return sameBits<T>(::atomicCAS(reinterpret_cast<Word*>(address), sameBits<Word>(compare), sameBits<Word>(value)));
  }

  template <class Operation, class Scope, class T>
  __device__ T GpuThread::atomically(T* address, T value) {
    using Word = AtomicWord<T>;
    [[maybe_unused]] auto* const word = reinterpret_cast<Word*>(address);
    [[maybe_unused]] Word const bits = sameBits<Word>(value);
    constexpr bool isReal = std::is_floating_point_v<T>;
    // The types that every version of HIP can compare by itself.
    constexpr bool isOrdered = std::is_unsigned_v<T> || std::is_same_v<T, int>;
    using Ordered = std::conditional_t<std::is_unsigned_v<T>, Word, int>;

    if constexpr (std::is_same_v<Operation, AtomicAdd> && isReal)
      return ::atomicAdd(address, value);
    else if constexpr (std::is_same_v<Operation, AtomicSub> && isReal)
      return ::atomicAdd(address, -value);
    else if constexpr (std::is_same_v<Operation, AtomicAdd>)
      return sameBits<T>(::atomicAdd(word, bits));
    else if constexpr (std::is_same_v<Operation, AtomicSub>)
      return sameBits<T>(::atomicAdd(word, 0 - bits));
    else if constexpr (std::is_same_v<Operation, AtomicExch>)
      return sameBits<T>(::atomicExch(word, bits));
    else if constexpr (std::is_same_v<Operation, AtomicAnd> && !isReal)
      return sameBits<T>(::atomicAnd(word, bits));
    else if constexpr (std::is_same_v<Operation, AtomicOr> && !isReal)
      return sameBits<T>(::atomicOr(word, bits));
    else if constexpr (std::is_same_v<Operation, AtomicXor> && !isReal)
      return sameBits<T>(::atomicXor(word, bits));
    else if constexpr (std::is_same_v<Operation, AtomicMin> && isOrdered)
      return ::atomicMin(reinterpret_cast<Ordered*>(address), static_cast<Ordered>(value));
    else if constexpr (std::is_same_v<Operation, AtomicMax> && isOrdered)
      return ::atomicMax(reinterpret_cast<Ordered*>(address), static_cast<Ordered>(value));
    else if constexpr (std::is_same_v<Operation, AtomicInc> && std::is_same_v<T, unsigned>)
      return ::atomicInc(address, value);
    else if constexpr (std::is_same_v<Operation, AtomicDec> && std::is_same_v<T, unsigned>)
      return ::atomicDec(address, value);
    else {
      Word found = *static_cast<Word volatile*>(word), expected;
      do {
        expected = found;
        // Most threads of a minimum or a maximum change nothing, and need not contend.
        if (Word const wanted = sameBits<Word>(Operation::apply(sameBits<T>(expected), value)); wanted != expected)
          found = ::atomicCAS(word, expected, wanted);
      } while (found != expected);
      return sameBits<T>(found);
    }
  }

  __device__ inline int GpuThread::lanes() { return warpSize; }
  __device__ inline GpuThread::LaneMask GpuThread::activeLanes() { return static_cast<LaneMask>(__activemask()); }

  // NVIDIA's lanes may have drifted apart, and must be told to meet. AMD's run in step, and refuse a mask of idle ones.
#ifdef ALPAKA_ACC_GPU_CUDA_ENABLED
#define SEPTUM_WITH_WARP(name, ...) name##_sync(~0U, __VA_ARGS__)
#else
#define SEPTUM_WITH_WARP(name, ...) name(__VA_ARGS__)
#endif

  __device__ inline GpuThread::LaneMask GpuThread::vote(bool predicate) {
    return static_cast<LaneMask>(SEPTUM_WITH_WARP(__ballot, predicate));
  }

  template <Shuffle how, class T>
  __device__ T GpuThread::shuffle(T value, int lane, int width) {
    int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (int& word : words)
      if constexpr (how == Shuffle::fromLane)
        word = SEPTUM_WITH_WARP(__shfl, word, lane, width);
      else if constexpr (how == Shuffle::up)
        word = SEPTUM_WITH_WARP(__shfl_up, word, static_cast<unsigned>(lane), width);
      else if constexpr (how == Shuffle::down)
        word = SEPTUM_WITH_WARP(__shfl_down, word, static_cast<unsigned>(lane), width);
      else
        word = SEPTUM_WITH_WARP(__shfl_xor, word, lane, width);
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
  }
#undef SEPTUM_WITH_WARP

  __device__ inline int GpuThread::bitsSet(unsigned long long bits) { return static_cast<int>(__popcll(bits)); }
  __device__ inline int GpuThread::firstBitSet(unsigned long long bits) {
    return static_cast<int>(__ffsll(static_cast<long long>(bits)));
  }
  __device__ inline float GpuThread::inverseRoot(float value) { return ::rsqrtf(value); }
  __device__ inline double GpuThread::inverseRoot(double value) { return ::rsqrt(value); }

#endif

}  // namespace alpaka::detail
