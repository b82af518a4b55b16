#include "HeterogeneousCore/Device/interface/Grid.h"

#include <algorithm>

namespace septum::device {

  Grid Grid::over(std::size_t count) {
#ifdef SEPTUM_BACKEND_CPU
    // A thread with many elements is a plain loop, which the compiler can vectorize.
    constexpr std::size_t threads = 1, elementsInBlock = 4096;
#else
    constexpr std::size_t threads = 256, elementsInBlock = threads;
#endif
    constexpr std::size_t mostBlocks = 4096;
    // Never none: what a kernel does for an empty event must not depend on whether others in its batch have rows.
    std::size_t const blocks = count == 0 ? 1 : std::min((count - 1) / elementsInBlock + 1, mostBlocks);
    return {.blocks = static_cast<unsigned>(blocks), .threads = threads};
  }

}  // namespace septum::device
