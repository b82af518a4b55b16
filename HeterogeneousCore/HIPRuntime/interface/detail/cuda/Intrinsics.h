#pragma once

// The device functions that HIP has and CUDA lacks, or has with masks of 32 bits.

#include <type_traits>

namespace septum::internal {
  template <class T, class Update>
  __device__ T updateAtomically(T* address, Update update) {
    using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    auto* const word = reinterpret_cast<Bits*>(address);
    for (Bits seen = *word;;) {
      T old;
      memcpy(&old, &seen, sizeof(T));
      T const value = update(old);
      Bits wanted;
      memcpy(&wanted, &value, sizeof(T));
      Bits const found = atomicCAS(word, seen, wanted);
      if (found == seen) {
        return old;
      }
      seen = found;
    }
  }
}  // namespace septum::internal

#define SEPTUM_ATOMIC(name, T, result)                                                          \
  __device__ inline T name(T* address, T value) {                                               \
    return septum::internal::updateAtomically(address, [value](T old) -> T { return result; }); \
  }
SEPTUM_ATOMIC(atomicMin, float, value < old ? value : old)
SEPTUM_ATOMIC(atomicMin, double, value < old ? value : old)
SEPTUM_ATOMIC(atomicMax, float, old < value ? value : old)
SEPTUM_ATOMIC(atomicMax, double, old < value ? value : old)
SEPTUM_ATOMIC(atomicExch, double, value)
#undef SEPTUM_ATOMIC

__device__ inline float atomicSub(float* address, float value) { return atomicAdd(address, -value); }
__device__ inline double atomicSub(double* address, double value) { return atomicAdd(address, -value); }
__device__ inline unsigned long long atomicSub(unsigned long long* address, unsigned long long value) {
  return atomicAdd(address, 0 - value);
}

#define SEPTUM_ATOMIC(name)                                                                              \
  __device__ inline unsigned long name(unsigned long* address, unsigned long value) {                    \
    return name(reinterpret_cast<unsigned long long*>(address), static_cast<unsigned long long>(value)); \
  }
SEPTUM_ATOMIC(atomicAdd)
SEPTUM_ATOMIC(atomicSub)
SEPTUM_ATOMIC(atomicMin)
SEPTUM_ATOMIC(atomicMax)
SEPTUM_ATOMIC(atomicAnd)
SEPTUM_ATOMIC(atomicOr)
SEPTUM_ATOMIC(atomicXor)
SEPTUM_ATOMIC(atomicExch)
#undef SEPTUM_ATOMIC

__device__ inline unsigned long atomicCAS(unsigned long* address, unsigned long expected, unsigned long value) {
  return atomicCAS(reinterpret_cast<unsigned long long*>(address), expected, value);
}
__device__ inline float atomicCAS(float* address, float expected, float value) {
  return __int_as_float(atomicCAS(reinterpret_cast<int*>(address), __float_as_int(expected), __float_as_int(value)));
}
__device__ inline double atomicCAS(double* address, double expected, double value) {
  return __longlong_as_double(atomicCAS(reinterpret_cast<unsigned long long*>(address), __double_as_longlong(expected),
                                        __double_as_longlong(value)));
}

__device__ inline long long wall_clock64() { return clock64(); }

// Without a mask, HIP's warp functions take the lanes that are active.
#define SEPTUM_WITHOUT_MASK(name)                         \
  template <class... Arguments>                           \
  __device__ auto septum_##name(Arguments... arguments) { \
    return __##name##_sync(__activemask(), arguments...); \
  }
SEPTUM_WITHOUT_MASK(shfl)
SEPTUM_WITHOUT_MASK(shfl_up)
SEPTUM_WITHOUT_MASK(shfl_down)
SEPTUM_WITHOUT_MASK(shfl_xor)
SEPTUM_WITHOUT_MASK(any)
SEPTUM_WITHOUT_MASK(all)
SEPTUM_WITHOUT_MASK(match_any)
SEPTUM_WITHOUT_MASK(match_all)
#undef SEPTUM_WITHOUT_MASK

__device__ inline unsigned long long septum_activemask() { return __activemask(); }
__device__ inline unsigned long long septum_ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__device__ inline unsigned long long septum_ballot_sync(unsigned long long mask, int predicate) {
  return __ballot_sync(static_cast<unsigned>(mask), predicate);
}

// Overloads that take a mask of 64 bits without a warning about its truncation.
#define SEPTUM_WIDE_MASK(name)                              \
  template <class Mask, class... Arguments>                 \
    requires(std::is_integral_v<Mask> && sizeof(Mask) == 8) \
  __device__ auto name(Mask mask, Arguments... arguments) { \
    return name(static_cast<unsigned>(mask), arguments...); \
  }
SEPTUM_WIDE_MASK(__shfl_sync)
SEPTUM_WIDE_MASK(__shfl_up_sync)
SEPTUM_WIDE_MASK(__shfl_down_sync)
SEPTUM_WIDE_MASK(__shfl_xor_sync)
SEPTUM_WIDE_MASK(__any_sync)
SEPTUM_WIDE_MASK(__all_sync)
SEPTUM_WIDE_MASK(__syncwarp)
SEPTUM_WIDE_MASK(__reduce_add_sync)
SEPTUM_WIDE_MASK(__reduce_min_sync)
SEPTUM_WIDE_MASK(__reduce_max_sync)
SEPTUM_WIDE_MASK(__reduce_and_sync)
SEPTUM_WIDE_MASK(__reduce_or_sync)
SEPTUM_WIDE_MASK(__reduce_xor_sync)
#undef SEPTUM_WIDE_MASK

// CUDA has declared these names already. They are only renamed, since its later headers declare more of that spelling.
#define __shfl septum_shfl
#define __shfl_up septum_shfl_up
#define __shfl_down septum_shfl_down
#define __shfl_xor septum_shfl_xor
#define __any septum_any
#define __all septum_all
#define __match_any septum_match_any
#define __match_all septum_match_all
#define __activemask septum_activemask
#define __ballot septum_ballot
#define __ballot_sync septum_ballot_sync
