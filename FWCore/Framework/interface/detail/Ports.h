#pragma once

#include "FWCore/Framework/interface/detail/ProductRecord.h"

namespace septum::internal {

  class Declarations;

  /// Where a module's tokens lead. The arrays of all modules lie together, so that a job with a thousand modules
  /// stays in the processor's cache.
  struct Ports {
    Declarations const* module = nullptr;
    unsigned const* inputCells = nullptr;
    ProductPlace const* outputs = nullptr;
    unsigned inputCount = 0;
    unsigned outputCount = 0;
  };

}  // namespace septum::internal
