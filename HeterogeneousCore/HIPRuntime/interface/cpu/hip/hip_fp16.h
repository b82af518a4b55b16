#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/NarrowConstants.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/NarrowTypes.h"

SEPTUM_NARROW_TYPES(__half, __half2, 10)
SEPTUM_NARROW_FUNCTIONS(__half, __half2, half, half2)

using half = __half;
using half2 = __half2;
