#pragma once

#include <vector>

#include "HeterogeneousCore/Device/interface/detail/Untyped.h"
#include "HeterogeneousCore/Device/src/QueuedWork.h"

// Tables that are made of the rows of others, on the device.
namespace septum::internal::offload {

  /// A table of these events, which may lie in any tables on any devices. The work follows those that made them.
  DeviceTable const& gatherOnDevice(QueuedWork& work, std::vector<EventSlice> const& slices);

  // Only the device knows the offsets of these.
  DeviceTable& selectRows(QueuedWork& work, TableLayout const& layout, UntypedView const& from, bool const* keep);
  DeviceTable& takeFirstRows(QueuedWork& work,
                             TableLayout const& layout,
                             UntypedView const& from,
                             unsigned const* counts);

}  // namespace septum::internal::offload
