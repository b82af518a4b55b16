#pragma once

#include <cstddef>

#include "FWCore/Table/interface/HostDevice.h"
#include "FWCore/Utilities/interface/detail/IndexCheck.h"

namespace septum::internal {

  /// The checking mode does not reach into a GPU's kernels.
  [[gnu::always_inline]] SEPTUM_HOST_DEVICE inline bool checksRows() {
#ifdef SEPTUM_DETAIL_GPU_PASS
    return false;
#else
    return __builtin_expect(checksIndices, false);
#endif
  }

  /// Only if `checksRows()`, so that the arguments cost nothing otherwise.
  [[gnu::always_inline]] SEPTUM_HOST_DEVICE inline void requireIndex([[maybe_unused]] bool isValid,
                                                                     [[maybe_unused]] char const* item,
                                                                     [[maybe_unused]] std::size_t index,
                                                                     [[maybe_unused]] char const* table,
                                                                     [[maybe_unused]] std::size_t size) {
#ifndef SEPTUM_DETAIL_GPU_PASS
    if (!isValid)
      refuseIndex(item, index, table, size);
#endif
  }

}  // namespace septum::internal
