#include "HeterogeneousCore/Device/src/HostTables.h"

namespace septum::internal::offload {

  void HostTables::findColumnsIn(HostTables const& earlier) {
    for (std::size_t own = 0; own < layout->columnCount; ++own)
      for (std::size_t other = 0; other < earlier.layout->columnCount; ++other) {
        // In every part, since two names may mean one column in one file, and two in the next.
        auto const isSame = [=](HostRows const& left, HostRows const& right) {
          return left.columns[own] == right.columns[other] && left.first == right.first && left.count == right.count;
        };
        if (layout->columns[own].elementSize == earlier.layout->columns[other].elementSize &&
            std::ranges::equal(parts, earlier.parts, isSame)) {
          sameRows = earlier.joined;
          uploadedColumns.resize(layout->columnCount);
          uploadedColumns[own] = earlier.joined->columns[other];
        }
      }
  }

}  // namespace septum::internal::offload
