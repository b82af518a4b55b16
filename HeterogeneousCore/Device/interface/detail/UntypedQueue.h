#pragma once

// For device modules that learn the types of their tables only when the job is planned. Their inputs may be declared
// with no CountAdjacent.

#include <vector>

#include "HeterogeneousCore/Device/interface/Queue.h"

namespace septum::internal::offload {

  class DeviceStream;

  /// Has all calls of a module queue their work on one stream of the first device, and so in the order of the calls.
  void keepToOneStream(DeviceModule& module);

  /// Once the job is planned: events that lack the input's table on the host get this one, which the caller keeps.
  void standInFor(DeviceModule& module, Port input, void const* table);

  /// The same call as the queue's, whose methods of the same names these stand for.
  class UntypedQueue {
  public:
    explicit UntypedQueue(device::Queue& queue) : queue_(queue) {}

    Batch const& batch() const { return queue_.batch(); }
    DeviceStream& stream() const;

    UntypedView read(Port input) { return queue_.readTable(input); }
    // These two return the columns, for the caller to fill.
    std::vector<void*> put(Port output, RowPartition const& partition);
    std::vector<void*> scratch(TableLayout const& layout, RowPartition const& partition);
    void putSelected(Port output, UntypedView const& from, bool const* keep) {
      queue_.putSelection(output, from, keep);
    }

    RowPartition oneRowEach() const;
    /// With `counts[event]` rows for each event.
    RowPartition partitionBy(unsigned const* counts);
    /// If only the device knows the offsets, this waits for them.
    RowPartition exact(RowPartition const& partition);

    /// A copy on the host, for this call alone. The caller must wait for the stream before it reads that.
    void const* download(void const* data, std::size_t bytes);

  private:
    device::Queue& queue_;
  };

}  // namespace septum::internal::offload
