#pragma once

// What single threads call: shuffles of any type, and loads and stores with hints for a GPU's caches.

#include <hip/hip_runtime.h>

#include <bit>
#include <iterator>

namespace hipcub {
  /// Rounded up.
  template <int n>
  struct Log2 {
    static constexpr int VALUE = n > 1 ? static_cast<int>(std::bit_width(n - 1U)) : 0;
  };

  template <int n>
  struct PowerOfTwo {
    static constexpr bool VALUE = (n & (n - 1)) == 0;
  };

  inline void CTA_SYNC() { __syncthreads(); }

// As on AMD's GPUs, the logical warp alone bounds a shuffle: the first or last lane and the mask are not used.
#define SEPTUM_CUB_SHUFFLE(Name, sourceLane, ...)                                                  \
  template <int threads, class T>                                                                  \
  T Name(T value, int operand, __VA_ARGS__, SEPTUM_CALLERS_SITE) {                                 \
    septum::internal::checkedWidth("a shuffle", threads, site);                                    \
    int const source = septum::internal::sourceLane(septum::internal::laneId(), operand, threads); \
    return septum::internal::exchange({0, site, threads}, value, source);                          \
  }
  SEPTUM_CUB_SHUFFLE(ShuffleUp, laneBelow, int, unsigned long long)
  SEPTUM_CUB_SHUFFLE(ShuffleDown, laneAbove, int, unsigned long long)
  SEPTUM_CUB_SHUFFLE(ShuffleIndex, laneAt, unsigned long long)
#undef SEPTUM_CUB_SHUFFLE

  enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
  enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

  // A volatile access keeps the lanes in lockstep. Any that bypasses a GPU's nearest cache must reach memory each time.
  template <CacheLoadModifier modifier = LOAD_DEFAULT, class Input>
  typename std::iterator_traits<Input>::value_type ThreadLoad(Input input, SEPTUM_CALLERS_SITE) {
    if constexpr (modifier == LOAD_VOLATILE || modifier == LOAD_CV) {
      __threadfence_block(site);
    } else if constexpr (modifier == LOAD_CG) {
      __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
    return *input;
  }

  template <CacheStoreModifier modifier = STORE_DEFAULT, class Output, class T>
  void ThreadStore(Output output, T value, SEPTUM_CALLERS_SITE) {
    if constexpr (modifier == STORE_VOLATILE) {
      __threadfence_block(site);
    }
    *output = value;
    if constexpr (modifier != STORE_DEFAULT) {
      __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
  }
}  // namespace hipcub
