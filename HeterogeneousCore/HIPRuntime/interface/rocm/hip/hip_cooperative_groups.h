#pragma once

#include <hip/hip_runtime.h>

#if defined(__HIP__) && HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR <= 2
// That version's header defines this without `inline`, so two files that include it would not link. The mask's type
// depends on the width of a wavefront.
namespace cooperative_groups::internal::coalesced_group {
  __device__ inline unsigned int masked_bit_count(unsigned int, unsigned int);
  __device__ inline unsigned int masked_bit_count(unsigned long long, unsigned int);
}  // namespace cooperative_groups::internal::coalesced_group
#endif

#include_next <hip/hip_cooperative_groups.h>
