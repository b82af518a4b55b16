#pragma once

// Tables that pass between device modules and other code on the same streams, with no copy.

#include <cstddef>
#include <memory>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"

namespace septum::internal::offload {

  class Devices;
  class DeviceStream;

  /// One event's table, of columns that the caller owns and that work on `stream` fills. Keep both until the event
  /// ends.
  std::shared_ptr<EventSlice const> lendRows(Devices&, DeviceStream& stream, TableLayout const&, UntypedRows rows);

  struct BorrowedRows {
    std::vector<void const*> columns;
    std::size_t first, size;
    /// Null unless the rows had to come from another device. Keep it until the reader has queued its work.
    std::shared_ptr<void> copy;
  };

  /// An event's rows, for what is queued on `reader` from now on. If a kernel has decided how many there are, and the
  /// host has not learnt that yet, this waits for the number.
  BorrowedRows borrowRows(Devices&, DeviceStream& reader, EventSlice slice);

}  // namespace septum::internal::offload
