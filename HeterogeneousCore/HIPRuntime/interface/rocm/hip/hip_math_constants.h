#pragma once

#if __has_include_next(<hip/hip_math_constants.h>)
#include_next <hip/hip_math_constants.h>
#else
#include "HeterogeneousCore/HIPRuntime/interface/detail/api/MathConstants.h"
#endif
