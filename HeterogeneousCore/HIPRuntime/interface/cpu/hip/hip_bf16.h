#pragma once

#include "HeterogeneousCore/HIPRuntime/src/api/NarrowConstants.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/NarrowTypes.h"

SEPTUM_NARROW_TYPES(__hip_bfloat16, __hip_bfloat162, 7)
SEPTUM_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16, bfloat162)
