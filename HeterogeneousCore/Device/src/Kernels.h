#pragma once

#include <cstddef>
#include <cstdint>

#include <hip/hip_runtime.h>

#include "HeterogeneousCore/Device/interface/detail/CopiesToHost.h"
#include "HeterogeneousCore/Device/interface/detail/RowPartition.h"

// The kernels that move tables about. Lists are passed by value, so that they need no copy of their own; what does not
// fit takes further launches.
namespace septum::internal::offload {

  /// For much data.
  void copyToHost(hipStream_t stream, CopiesToHost const& copies);
  /// For little data. Then it writes `ticket` to pinned memory, where the host sees it with no call of the driver.
  void copyToHostAndMark(hipStream_t stream, CopiesToHost const& copies, Ticket* finished, Ticket ticket);

  /// All that the host learns of the events' counts: their sum, and the largest, which bounds a part of the table.
  struct CountsTotal {
    std::uint64_t sum;
    unsigned largest;
  };

  /// `offsets` gets `events + 1` running sums, which wrap if the total is too large. `total` is pinned memory.
  void scanCounts(hipStream_t stream, unsigned const* counts, unsigned events, unsigned* offsets, CountsTotal* total);

  /// What a column holds for each row.
  struct RowSize {
    unsigned numbers, bytesOfEach;
  };

  /// The columns of a table from number `first` on.
  struct ColumnCopies {
    void* to[listLength];
    void const* from[listLength];
    RowSize rowSize[listLength];
    unsigned first = 0, size = 0;
  };

  /// One event's rows in some table.
  struct Piece {
    void const* const* columns;
    /// The event's offset and the next one; null if the two numbers that follow are known.
    unsigned const* offsets;
    unsigned first, count;
  };

  // These write `offsets`, unless that is null. `bound` is the partition that the result has at most.

  void gatherPieces(
      hipStream_t, Piece const* pieces, RowPartition const& bound, ColumnCopies const&, unsigned* offsets);
  void copyFirstRows(
      hipStream_t, unsigned const* counts, RowPartition const& bound, ColumnCopies const&, unsigned* offsets);

  /// How many numbers `copySelected` needs as `workspace`.
  std::size_t selectionWorkspace(RowPartition const& bound);
  void copySelected(hipStream_t,
                    bool const* keep,
                    RowPartition const& bound,
                    ColumnCopies const&,
                    unsigned* offsets,
                    unsigned* workspace);

}  // namespace septum::internal::offload
