#pragma once

#include <algorithm>
#include <vector>

#include "HeterogeneousCore/Device/src/QueuedWork.h"

namespace septum::internal::offload {

  /// Rows of one or more events, in memory that the host can read.
  struct HostRows {
    void const* const* columns;
    std::size_t first, count;
  };

  /// One input's rows for all events of a call, where they lie on the host.
  struct HostTables {
    /// Makes `joined`, with no columns yet, and with offsets only if they have been uploaded.
    DeviceTable& addJoinedTo(QueuedWork& work) {
      if (sameRows)
        return *(joined = &work.addTable(*layout, sameRows->partition));
      auto const countOf = [&](unsigned event) { return sizes[event]; };
      auto const events = static_cast<unsigned>(sizes.size());
      joined =
          &work.addTable(*layout, stretches.empty() ? work.partitionOf(events, countOf) : work.partitionOf(stretches));
      return *joined;
    }

    /// Calls `visit(start, bytes)` for each stretch of a column that is adjacent in memory.
    template <class Visit>
    void forEachStretch(std::size_t column, Visit visit) const {
      std::size_t const elementSize = layout->columns[column].elementSize;
      char const *start = nullptr, *end = nullptr;
      for (HostRows const& rows : parts) {
        char const* const next = static_cast<char const*>(rows.columns[column]) + rows.first * elementSize;
        if (next != end && rows.count != 0) {
          if (start)
            visit(start, static_cast<std::size_t>(end - start));
          start = end = next;
        }
        end += rows.count * elementSize;
      }
      if (start)
        visit(start, static_cast<std::size_t>(end - start));
    }

    /// Notes which of its columns an earlier upload has. Both hold the same events, which lie in a file's columns.
    void findColumnsIn(HostTables const& earlier);
    bool isUploaded(std::size_t column) const { return sameRows && uploadedColumns[column]; }
    bool isUploaded() const { return sameRows && std::ranges::count(uploadedColumns, nullptr) == 0; }

    TableLayout const* layout;
    std::vector<HostRows> parts;
    /// Of each event.
    std::vector<std::size_t> sizes;
    /// In place of those, if all events lie in a file's columns.
    std::vector<TableStretch> stretches = {};
    /// The one table that kernels see.
    DeviceTable* joined = nullptr;

    /// An earlier upload of the same rows, on the call's stream; null if there is none.
    DeviceTable const* sameRows = nullptr;
    /// With it: for each column, where such an upload has it, or null.
    std::vector<void const*> uploadedColumns = {};
  };

}  // namespace septum::internal::offload
