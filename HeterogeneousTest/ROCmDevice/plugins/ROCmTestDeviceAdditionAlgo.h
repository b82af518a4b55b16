#pragma once

#include <cstddef>

namespace HeterogeneousTestROCmDevicePlugins {

  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size);

}  // namespace HeterogeneousTestROCmDevicePlugins

// The older name.
namespace HeterogeneousCoreROCmTestDevicePlugins = HeterogeneousTestROCmDevicePlugins;
