#pragma once

#include "FWCore/PluginManager/interface/detail/Registry.h"

namespace septum {
  class Benchmark;
}

namespace septum::internal {

  inline constexpr char const* benchmarkCategory = "Septum Benchmark";

  struct BenchmarkEntry {
    char const* summary;
    void (*run)(Benchmark&);
  };

}  // namespace septum::internal
