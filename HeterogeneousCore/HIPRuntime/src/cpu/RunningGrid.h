#pragma once

#include <cstddef>

#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Kernel.h"

namespace septum::internal {
  inline constexpr unsigned maxThreadsInBlock = 1024;
  inline constexpr size_t maxSharedBytes = size_t{64} << 10;
  inline constexpr size_t fiberStackBytes = size_t{256} << 10;

  class GridBarrier {
  public:
    virtual void arriveAndWait() = 0;

  protected:
    ~GridBarrier() = default;
  };

  struct RunningGrid {
    KernelCall const* call;
    dim3 blocks;
    dim3 threads;
    /// Only in a cooperative launch.
    GridBarrier* barrier = nullptr;
    /// How much dynamic shared memory to poison before each block.
    size_t poisonedSharedBytes = 0;
    /// Who has launched it; only in the checking mode.
    char const* owner = nullptr;
  };
}  // namespace septum::internal
