#pragma once

#include <cstddef>

#include "HeterogeneousCore/Device/interface/View.h"

namespace septum::device {

  /// The threads of a launch. With no blocks, nothing is launched.
  struct Grid {
    dim3 blocks = 1;
    dim3 threads = 1;
    std::size_t sharedBytes = 0;

    /// What suits the back end for a kernel that loops over `septum::elements(count)`. It may have fewer threads.
    static Grid over(std::size_t count);
    static Grid over(Rows const& rows) { return over(rows.capacity()); }
  };

}  // namespace septum::device
