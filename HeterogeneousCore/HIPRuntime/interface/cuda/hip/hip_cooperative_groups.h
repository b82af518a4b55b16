#pragma once

#include <hip/hip_runtime.h>

#ifdef __CUDACC__
// CUDA's header counts on masks of 32 bits.
#pragma push_macro("__ballot_sync")
#pragma push_macro("__activemask")
#undef __ballot_sync
#undef __activemask
#include <cooperative_groups.h>
#pragma pop_macro("__activemask")
#pragma pop_macro("__ballot_sync")
#endif
