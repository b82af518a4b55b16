#pragma once

// What a kernel's thread knows of itself. All threads of a block run on one thread of the operating system.

#include <hip/hip_vector_types.h>

// Any other model makes each access a call. The library that defines these must keep its thread-local data small.
#define SEPTUM_FAST_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] extern constinit thread_local

namespace septum::internal {
  /// A thread of a block that has met a barrier.
  struct Fiber {
    void* context;
    /// The next one to run in its warp; null where the scheduler must decide.
    Fiber* next;
    uint3 index;
  };

  class PendingLaunch;

  /// Chosen when the library is loaded.
  extern int const warpSize;

  SEPTUM_FAST_THREAD_LOCAL uint3 threadIdx;
  SEPTUM_FAST_THREAD_LOCAL uint3 blockIdx;
  SEPTUM_FAST_THREAD_LOCAL dim3 blockDim;
  SEPTUM_FAST_THREAD_LOCAL dim3 gridDim;
  /// Null until the block meets its first barrier.
  SEPTUM_FAST_THREAD_LOCAL Fiber* currentFiber;
  SEPTUM_FAST_THREAD_LOCAL PendingLaunch* pendingLaunch;
}  // namespace septum::internal
