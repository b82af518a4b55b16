#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  /// Queues the kernel that sets `*mass` for one event's muons. Both pointers are the device's.
  void launchPairMass(Muon const* muons, std::size_t count, double* mass, hipStream_t stream);

}  // namespace septum::dimuon
