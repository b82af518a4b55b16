#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  /// Takes the device's memory, and does not wait. Host files can call it.
  void queueAddition(Queue& queue, float const* a, float const* b, float* sum, Idx size);

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
