#include "HeterogeneousCore/HIPRuntime/test/Passes.h"

__host__ __device__ int passes::sideElsewhere() { return sideThroughTemplate<int>(); }
