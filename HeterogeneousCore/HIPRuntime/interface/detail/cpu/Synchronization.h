#pragma once

// Barriers, fences, votes and shuffles.

#include <cstring>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/BlockScheduler.h"

namespace septum::internal {
  /// The mask of a `_sync` function, with the place of the call for the checking mode.
  class Mask {
  public:
    template <class Bits>
      requires(std::is_convertible_v<Bits, LaneMask> && sizeof(Bits) == sizeof(LaneMask))
    Mask(Bits lanes, char const* file = __builtin_FILE(), int line = __builtin_LINE())
        : meeting_{static_cast<LaneMask>(lanes), {file, line}} {
      if (meeting_.mask != 0 && static_cast<unsigned>(meeting_.mask) == 0) {
        checkedWidth("a mask that names only lanes above 31", 64, meeting_.site);
      }
    }

    template <class Bits>
      requires(std::is_convertible_v<Bits, LaneMask> && sizeof(Bits) < sizeof(LaneMask))
    [[deprecated("HIP 7 refuses a mask of 32 bits: use unsigned long long")]] Mask(Bits lanes,
                                                                                   char const* file = __builtin_FILE(),
                                                                                   int line = __builtin_LINE())
        : Mask(static_cast<LaneMask>(lanes), file, line) {}

    /// One that may name absent lanes.
    static Mask unchecked(LaneMask lanes) { return {lanes, "", 0}; }

    Meeting const& meeting() const { return meeting_; }

  private:
    Meeting meeting_;
  };

  constexpr void keepInStep(Site site) {
    if (isInKernel()) {
      awaitStep(site);
    }
  }

  constexpr void pollMemory() {
    if (isInKernel() && onFibers()) {
      noteSpin();
    }
  }

  /// The value of the lane `source`, or one's own if that lane is not there.
  template <class T>
  T exchange(Meeting const& meeting, T value, int source) {
    static_assert(std::is_trivially_copyable_v<T>, "a shuffle copies bytes");
    constexpr size_t wordSize = sizeof(unsigned long long);
    for (size_t offset = 0; offset < sizeof(T); offset += wordSize) {
      size_t const size = sizeof(T) - offset < wordSize ? sizeof(T) - offset : wordSize;
      char* const bytes = reinterpret_cast<char*>(&value) + offset;
      unsigned long long word = 0;
      std::memcpy(&word, bytes, size);
      Offers const& offers = meet(meeting, word);
      if (((offers.lanes >> source) & 1) != 0) {
        std::memcpy(bytes, &offers.values[source], size);
      }
    }
    return value;
  }

  template <class T>
  inline constexpr bool isShuffled = std::is_arithmetic_v<T> || std::is_enum_v<T>;

  inline constexpr int noWidth = -__INT_MAX__;

  /// `spansWideWarp` says that the distance makes sense only in a warp of 64.
  inline int widthOfShuffle(int given, bool spansWideWarp, Site site) {
    if (given != noWidth) {
      return checkedWidth("a shuffle", given, site);
    }
    return spansWideWarp ? checkedWidth("a shuffle across 32 lanes", 64, site) : warpSize;
  }

  // The source lane of each kind of shuffle, within segments of `width` lanes.
  inline int laneAt(int lane, int index, int width) { return (lane & -width) | (index & (width - 1)); }
  inline int laneBelow(int lane, unsigned delta, int width) {
    return delta <= static_cast<unsigned>(lane & (width - 1)) ? lane - static_cast<int>(delta) : lane;
  }
  inline int laneAbove(int lane, unsigned delta, int width) {
    return delta < static_cast<unsigned>(width - (lane & (width - 1))) ? lane + static_cast<int>(delta) : lane;
  }
  inline int laneAcross(int lane, int bits, int width) {
    return static_cast<unsigned>(lane ^ bits) < static_cast<unsigned>((lane & -width) + width) ? lane ^ bits : lane;
  }

  template <class T, class Combine>
  T reduceLanes(Meeting const& meeting, T value, Combine combine) {
    unsigned long long word = 0;
    std::memcpy(&word, &value, sizeof(T));
    Offers const& offers = meet(meeting, word);
    T result;
    std::memcpy(&result, &offers.values[__builtin_ctzll(offers.lanes)], sizeof(T));
    for (LaneMask rest = offers.lanes; (rest &= rest - 1) != 0;) {
      std::memcpy(&value, &offers.values[__builtin_ctzll(rest)], sizeof(T));
      result = combine(result, value);
    }
    return result;
  }

  template <class T>
  LaneMask lanesMatching(Meeting const& meeting, T value, int* allMatch = nullptr) {
    unsigned long long word = 0;
    static_assert(sizeof(T) <= sizeof(word));
    std::memcpy(&word, &value, sizeof(T));
    Offers const& offers = meet(meeting, word);
    LaneMask matching = 0;
    for (LaneMask rest = offers.lanes; rest != 0; rest &= rest - 1) {
      matching |= offers.values[__builtin_ctzll(rest)] == word ? rest & -rest : 0;
    }
    if (allMatch != nullptr) {
      *allMatch = matching == offers.lanes;
      return *allMatch != 0 ? matching : 0;
    }
    return matching;
  }
}  // namespace septum::internal

[[gnu::always_inline]] inline void __syncthreads() { septum::internal::yieldThread(); }
inline int __syncthreads_count(int predicate) { return septum::internal::countInBlock(predicate != 0); }
inline int __syncthreads_and(int predicate) { return __syncthreads_count(predicate == 0) == 0; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

#define SEPTUM_CALLERS_SITE septum::internal::Site site = septum::internal::Site::here()

inline void __threadfence_block(SEPTUM_CALLERS_SITE) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  septum::internal::keepInStep(site);
}
inline void __threadfence(SEPTUM_CALLERS_SITE) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  septum::internal::keepInStep(site);
}
inline void __threadfence_system(SEPTUM_CALLERS_SITE) { __threadfence(site); }

inline void __syncwarp(septum::internal::Mask mask = septum::internal::Mask::unchecked(~0ULL)) {
  septum::internal::meet(mask.meeting(), 0);
}

inline unsigned long long __activemask(SEPTUM_CALLERS_SITE) { return septum::internal::meet({0, site}, 0).lanes; }
inline unsigned long long __ballot(int predicate, SEPTUM_CALLERS_SITE) {
  return septum::internal::meet({0, site}, predicate != 0).nonZero;
}
inline int __any(int predicate, SEPTUM_CALLERS_SITE) { return __ballot(predicate, site) != 0; }
inline int __all(int predicate, SEPTUM_CALLERS_SITE) { return __ballot(predicate == 0, site) == 0; }

inline unsigned long long __ballot_sync(septum::internal::Mask mask, int predicate) {
  return septum::internal::meet(mask.meeting(), predicate != 0).nonZero;
}
inline int __any_sync(septum::internal::Mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(septum::internal::Mask mask, int predicate) { return __ballot_sync(mask, predicate == 0) == 0; }

#define SEPTUM_REDUCTION(name, result)                                                                   \
  template <class T>                                                                                     \
    requires(std::is_arithmetic_v<T> && sizeof(T) <= 8)                                                  \
  auto __reduce_##name##_sync(septum::internal::Mask mask, T value) {                                    \
    return septum::internal::reduceLanes(mask.meeting(), +value, [](auto a, auto b) { return result; }); \
  }
SEPTUM_REDUCTION(add, a + b)
SEPTUM_REDUCTION(min, b < a ? b : a)
SEPTUM_REDUCTION(max, a < b ? b : a)
SEPTUM_REDUCTION(and, a& b)
SEPTUM_REDUCTION(or, a | b)
SEPTUM_REDUCTION(xor, a ^ b)
#undef SEPTUM_REDUCTION

// Declares a function for the types that HIP 7 takes, and with a warning for the others.
#define SEPTUM_FOR_WARP_VALUES(isAccepted, advice, ...) \
  template <class T>                                    \
    requires(isAccepted)                                \
  __VA_ARGS__ template <class T>                        \
    requires(!(isAccepted))                             \
  [[deprecated("HIP 7 refuses this type: " advice)]] __VA_ARGS__

#define SEPTUM_MATCH(...)                                                                              \
  SEPTUM_FOR_WARP_VALUES(std::is_arithmetic_v<T> && sizeof(T) >= 4, "match a number of 32 or 64 bits", \
                         unsigned long long __VA_ARGS__)
SEPTUM_MATCH(__match_any(T value, SEPTUM_CALLERS_SITE) { return septum::internal::lanesMatching({0, site}, value); })
SEPTUM_MATCH(__match_all(T value, int* allMatch, SEPTUM_CALLERS_SITE) {
  return septum::internal::lanesMatching({0, site}, value, allMatch);
})
SEPTUM_MATCH(__match_any_sync(septum::internal::Mask mask, T value) {
  return septum::internal::lanesMatching(mask.meeting(), value);
})
SEPTUM_MATCH(__match_all_sync(septum::internal::Mask mask, T value, int* allMatch) {
  return septum::internal::lanesMatching(mask.meeting(), value, allMatch);
})
#undef SEPTUM_MATCH

#define SEPTUM_SHUFFLE_OF_ANY(...) \
  SEPTUM_FOR_WARP_VALUES(septum::internal::isShuffled<T>, "shuffle each member", __VA_ARGS__)
#define SEPTUM_SHUFFLE(name, Operand, sourceLane, spansWideWarp)                                                       \
  SEPTUM_SHUFFLE_OF_ANY(T name(T value, Operand operand, int width = septum::internal::noWidth, SEPTUM_CALLERS_SITE) { \
    width = septum::internal::widthOfShuffle(width, spansWideWarp, site);                                              \
    int const source = septum::internal::sourceLane(septum::internal::laneId(), operand, width);                       \
    return septum::internal::exchange({0, site, width}, value, source & 63);                                           \
  })                                                                                                                   \
  SEPTUM_SHUFFLE_OF_ANY(                                                                                               \
      T name##_sync(septum::internal::Mask mask, T value, Operand operand, int width = septum::internal::noWidth) {    \
        width = septum::internal::widthOfShuffle(width, spansWideWarp, mask.meeting().site);                           \
        int const source = septum::internal::sourceLane(septum::internal::laneId(), operand, width);                   \
        return septum::internal::exchange(mask.meeting(), value, source & 63);                                         \
      })
// An index wraps around, and scans often end with a step up by the whole width, which they ignore.
SEPTUM_SHUFFLE(__shfl, int, laneAt, false)
SEPTUM_SHUFFLE(__shfl_up, unsigned, laneBelow, false)
SEPTUM_SHUFFLE(__shfl_down, unsigned, laneAbove, operand == 32)
SEPTUM_SHUFFLE(__shfl_xor, int, laneAcross, operand / 32 == 1)
#undef SEPTUM_SHUFFLE
#undef SEPTUM_SHUFFLE_OF_ANY
#undef SEPTUM_FOR_WARP_VALUES
