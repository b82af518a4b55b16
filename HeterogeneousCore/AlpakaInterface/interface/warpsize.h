#pragma once

#include <alpaka/alpaka.hpp>

namespace cms::alpakatools {

  /// For sizing arrays in kernels. It is 1 in all host code.
#if defined(__CUDA_ARCH__)
  constexpr int warpSize = 32;
#elif defined(SEPTUM_DETAIL_GPU_PASS) && (defined(__GFX8__) || defined(__GFX9__) || __AMDGCN_WAVEFRONT_SIZE == 64)
  constexpr int warpSize = 64;
#elif defined(SEPTUM_DETAIL_GPU_PASS)
  constexpr int warpSize = 32;
#elif defined(SEPTUM_ALPAKA_GPU) && defined(SEPTUM_ALPAKA_DEVICE_COMPILER) && defined(SEPTUM_BACKEND_CPU)
  constexpr int warpSize = 64;  // The most that an emulated GPU may have.
#else
  constexpr int warpSize = 1;
#endif

}  // namespace cms::alpakatools
