#pragma once

#include <cstddef>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  /// Takes the host's memory, adds on the back end's first device, and waits.
  void add(float const* a, float const* b, float* sum, std::size_t size);

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
