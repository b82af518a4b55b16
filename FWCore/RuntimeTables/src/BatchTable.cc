#include "FWCore/RuntimeTables/interface/BatchTable.h"

#include <numeric>

#include "FWCore/Engine/interface/BatchedModule.h"

namespace septum::internal {

  std::shared_ptr<std::int64_t const> oneRowEach() {
    static auto const offsets = [] {
      constexpr std::size_t count = BatchSettings::largestSize + 1;
      auto made = allocateArray<std::int64_t>(count);
      std::iota(made.get(), made.get() + count, 0);
      return made;
    }();
    return offsets;
  }

}  // namespace septum::internal
