#pragma once

// The scheduler of a block's threads, as launches and kernels call it. HIP's own functions are built on this.

#include <cstddef>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/ThreadState.h"

namespace septum::internal {
  struct RunningGrid;

  /// Runs the blocks numbered from `first` to before `last` on the calling thread.
  void runBlocks(RunningGrid const& grid, size_t first, size_t last);

  /// The memory behind `extern __shared__`. Its address is fixed for each thread of the operating system.
  void* dynamicSharedMemory();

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

  /// Where a warp function is called.
  struct Site {
    static constexpr Site here(char const* function = __builtin_FUNCTION(), int line = __builtin_LINE()) {
      return {function, line};
    }

    /// An access to volatile memory or a fence, which septum.hiprewrite numbers in the order of the text.
    static constexpr Site step(int line, int order) { return {"", line, order}; }

    char const* function;
    int line;
    int order = 0;
  };

  /// Ends the process: `what` is said to have `lanes`, which no part of a warp has. A site of line 0 is unknown.
  [[noreturn]] void refuseWidth(char const* what, int lanes, Site site = {"", 0});

  inline int checkedWidth(char const* what, int lanes, Site site = {"", 0}) {
    if (lanes < 1 || lanes > warpSize || (lanes & (lanes - 1)) != 0) [[unlikely]] {
      refuseWidth(what, lanes, site);
    }
    return lanes;
  }

  /// Says which lanes meet: those in `mask` or, with none, those that reach the same `site`.
  struct Meeting {
    /// Where lanes wait at several meetings, the earlier kind goes first.
    enum class Kind : char { step, spin, exchange };

    LaneMask mask;
    Site site = {"", 0};
    /// A shuffle without a mask expects whole segments of this many lanes.
    int width = 1;
    Kind kind = Kind::exchange;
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

  /// Waits for the lanes of this warp that are at earlier steps, as if they ran in lockstep.
  void awaitStep(Site site);
  /// For a thread that may be spinning: lets the lanes run that wait at a step, as one of them may hold its lock.
  void noteSpin();

  int countInBlock(bool predicate);
  bool isCooperative();
  void synchronizeGrid();

  inline unsigned rankInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  inline int laneId() { return static_cast<int>(rankInBlock()) & (warpSize - 1); }
}  // namespace septum::internal
