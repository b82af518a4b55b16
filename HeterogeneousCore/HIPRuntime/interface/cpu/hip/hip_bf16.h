#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/NarrowConstants.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/NarrowTypes.h"

SEPTUM_NARROW_TYPES(__hip_bfloat16, __hip_bfloat162, 7)
SEPTUM_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16, bfloat162)
