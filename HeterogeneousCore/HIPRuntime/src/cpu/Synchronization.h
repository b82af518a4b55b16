#pragma once

// Barriers, fences, votes and shuffles. Block.cc has the scheduler behind them.

#include <cstring>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/src/cpu/ThreadState.h"

namespace septum::internal {
  using LaneMask = unsigned long long;

  /// The context that was just left, and where it belongs.
  struct Handover {
    void* context;
    void** place;
  };

  /// Boost.Context's jump_fcontext.
  extern Handover (*const jumpToContext)(void* context, void** place);

  // Inline, because a `ret` between the jump and the kernel would be mispredicted every time.
  [[gnu::always_inline]] inline void switchToFiber(Fiber* fiber, void** saveTo) {
    currentFiber = fiber;
    threadIdx = fiber->index;
    Handover const left = jumpToContext(fiber->context, saveTo);
    *left.place = left.context;
  }

  /// The fiber that runs after the current one, which may be that one again. Puts the block on fibers if need be.
  Fiber* scheduleNext();

  /// Lets every other thread of the block run up to its next barrier.
  [[gnu::always_inline]] inline void yieldThread() {
    Fiber* self = currentFiber;
    Fiber* next = self->next;
    if (next == nullptr) [[unlikely]] {
      next = scheduleNext();
      self = currentFiber;
      if (next == self) {
        return;
      }
    }
    switchToFiber(next, &self->context);
  }

  /// Where a warp function without a mask is called.
  struct Site {
    static constexpr Site here(char const* function = __builtin_FUNCTION(), int line = __builtin_LINE()) {
      return {function, line};
    }

    char const* function;
    int line;
  };

  /// Says which lanes meet: those in `mask` or, with none, those that reach the same `site`.
  struct Meeting {
    LaneMask mask;
    Site site = {"", 0};
    /// A shuffle without a mask expects whole segments of this many lanes.
    int width = 1;
  };

  /// What the lanes that met have offered. It stays valid until the reader's next barrier or meeting.
  struct Offers {
    LaneMask lanes;
    LaneMask nonZero;
    unsigned long long values[64];
  };

  Offers const& joinMeeting(Meeting const& meeting, unsigned long long value);

  [[gnu::always_inline]] inline Offers const& meet(Meeting const& meeting, unsigned long long value) {
    Offers const& offers = joinMeeting(meeting, value);
    yieldThread();
    return offers;
  }

  int countInBlock(bool predicate);
  bool isCooperative();
  void synchronizeGrid();

  inline unsigned rankInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  inline int laneId() { return static_cast<int>(rankInBlock()) & (warpSize - 1); }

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

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

#define SEPTUM_CALLERS_SITE septum::internal::Site site = septum::internal::Site::here()

inline void __syncwarp(unsigned long long mask = ~0ULL) { septum::internal::meet({mask}, 0); }

inline unsigned long long __activemask(SEPTUM_CALLERS_SITE) { return septum::internal::meet({0, site}, 0).lanes; }
inline unsigned long long __ballot(int predicate, SEPTUM_CALLERS_SITE) {
  return septum::internal::meet({0, site}, predicate != 0).nonZero;
}
inline int __any(int predicate, SEPTUM_CALLERS_SITE) { return __ballot(predicate, site) != 0; }
inline int __all(int predicate, SEPTUM_CALLERS_SITE) { return __ballot(predicate == 0, site) == 0; }

inline unsigned long long __ballot_sync(unsigned long long mask, int predicate) {
  return septum::internal::meet({mask}, predicate != 0).nonZero;
}
inline int __any_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate == 0) == 0; }

template <class T>
unsigned long long __match_any(T value, SEPTUM_CALLERS_SITE) {
  return septum::internal::lanesMatching({0, site}, value);
}
template <class T>
unsigned long long __match_all(T value, int* allMatch, SEPTUM_CALLERS_SITE) {
  return septum::internal::lanesMatching({0, site}, value, allMatch);
}
template <class T>
unsigned long long __match_any_sync(unsigned long long mask, T value) {
  return septum::internal::lanesMatching({mask}, value);
}
template <class T>
unsigned long long __match_all_sync(unsigned long long mask, T value, int* allMatch) {
  return septum::internal::lanesMatching({mask}, value, allMatch);
}

#define SEPTUM_SHUFFLE(name, Operand, sourceLane)                                                                     \
  template <class T>                                                                                                  \
  T name(T value, Operand operand, int width = septum::internal::warpSize, SEPTUM_CALLERS_SITE) {                     \
    return septum::internal::exchange({0, site, width}, value,                                                        \
                                      septum::internal::sourceLane(septum::internal::laneId(), operand, width) & 63); \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  T name##_sync(unsigned long long mask, T value, Operand operand, int width = septum::internal::warpSize) {          \
    return septum::internal::exchange({mask}, value,                                                                  \
                                      septum::internal::sourceLane(septum::internal::laneId(), operand, width) & 63); \
  }
SEPTUM_SHUFFLE(__shfl, int, laneAt)
SEPTUM_SHUFFLE(__shfl_up, unsigned, laneBelow)
SEPTUM_SHUFFLE(__shfl_down, unsigned, laneAbove)
SEPTUM_SHUFFLE(__shfl_xor, int, laneAcross)
#undef SEPTUM_SHUFFLE
