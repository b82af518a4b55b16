#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  /// A .dev.cc file of any library can launch it.
  struct AddKernel {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, float const* a, float const* b, float* sum, Idx size) const;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
