#pragma once

#include <cstddef>

#include "FWCore/CallLog/interface/CallLog.h"

namespace septum::internal {

  // For the host functions of all four addition packages. `layer` is the benchmark's, "wrapper" or "opaque".
  template <class T>
  [[gnu::always_inline]] inline void logAddition(
      char const* function, char const* layer, T const* in1, T const* in2, T* out, std::size_t size) {
    if (logsCalls()) {
      logTrace(function, {{"in1", in1}, {"in2", in2}, {"out", out}, {"size", size}});
      logBench("add_vectors", {{"r", precisionLetter<T>}, {"n", size}, {"layer", layer}});
    }
  }

}  // namespace septum::internal
