#pragma once

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"

namespace septum::sparse::impl {

  // Where a tile begins: at this entry, which is in this row or at its end.
  struct Cut {
    int row, entry;
  };

  // A matrix cut into tiles of about equal numbers of rows plus entries; see Tiles.h.
  template <class T>
  struct Tiling {
    DeviceBuffer<Cut> cuts;   // one more than there are tiles
    DeviceBuffer<T> carries;  // each tile's part of the row that it leaves unfinished
    bool splitsRows = false;
  };

}  // namespace septum::sparse::impl
