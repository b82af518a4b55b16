#pragma once

// The warp functions that older versions of ROCm lack. A wavefront runs in lockstep, so masks only select votes.

#if HIP_VERSION < 60200000
__device__ inline unsigned long long __activemask() { return __ballot(1); }
__device__ inline unsigned long long __ballot_sync(unsigned long long mask, int predicate) {
  return __ballot(predicate) & mask;
}
__device__ inline int __any_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__device__ inline int __all_sync(unsigned long long mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}

#define SEPTUM_MASKED_SHUFFLE(name, Lane)                                                           \
  template <class T>                                                                                \
  __device__ T name##_sync(unsigned long long /*mask*/, T value, Lane lane, int width = warpSize) { \
    return name(value, lane, width);                                                                \
  }
SEPTUM_MASKED_SHUFFLE(__shfl, int)
SEPTUM_MASKED_SHUFFLE(__shfl_up, unsigned)
SEPTUM_MASKED_SHUFFLE(__shfl_down, unsigned)
SEPTUM_MASKED_SHUFFLE(__shfl_xor, int)
#undef SEPTUM_MASKED_SHUFFLE
#endif

#if HIP_VERSION < 70000000
// A template, so that ROCm's own function wins in a version that has it.
template <class Mask = unsigned long long>
__device__ void __syncwarp(Mask /*mask*/ = 0) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif
