#pragma once

// What a kernel's thread knows of itself. All threads of a block run on one thread of the operating system.

#include <hip/hip_vector_types.h>

// Any other model makes each access a call. The library that defines these must keep its thread-local data small.
#define SEPTUM_FAST_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] extern constinit thread_local

namespace septum::internal {
  /// Padded, so that one vector move switches it.
  struct alignas(16) ThreadIndex : uint3 {
    unsigned padding;
  };

  /// A thread of a block that has met a barrier.
  struct Fiber {
    void* context;
    /// The next one to run in its warp; null where the scheduler must decide.
    Fiber* next;
    ThreadIndex index;
  };

  /// The current fiber until the block meets its first barrier. It has no successor, which saves barriers a test.
  extern Fiber noFiber;

  class PendingLaunch;

  /// Chosen when the library is loaded.
  extern int const warpSize;

  SEPTUM_FAST_THREAD_LOCAL ThreadIndex threadIdx;
  SEPTUM_FAST_THREAD_LOCAL uint3 blockIdx;
  SEPTUM_FAST_THREAD_LOCAL dim3 blockDim;
  SEPTUM_FAST_THREAD_LOCAL dim3 gridDim;
  SEPTUM_FAST_THREAD_LOCAL Fiber* currentFiber;
  SEPTUM_FAST_THREAD_LOCAL PendingLaunch* pendingLaunch;
  SEPTUM_FAST_THREAD_LOCAL bool runsKernel;
  /// While not 0, the kernel is asked to do the work of that many blocks. It agrees by clearing this.
  SEPTUM_FAST_THREAD_LOCAL unsigned blocksToSweep;

  /// Chooses between the host's and the device's body of a function.
  constexpr bool isInKernel() { return !__builtin_is_constant_evaluated() && runsKernel; }

  inline bool onFibers() { return currentFiber != &noFiber; }
}  // namespace septum::internal
