#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  /// All threads of a grid call it, from a kernel of any library.
  ALPAKA_FN_ACC void addInGrid(Acc1D const& acc, float const* a, float const* b, float* sum, Idx size);

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
