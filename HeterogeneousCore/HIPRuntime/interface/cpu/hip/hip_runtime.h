#pragma once

#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __HIPCC__
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Atomics.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Bits.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Kernel.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Maths.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Synchronization.h"

using septum::internal::blockDim;
using septum::internal::blockIdx;
using septum::internal::gridDim;
using septum::internal::threadIdx;
using septum::internal::warpSize;

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Language.h"
#endif
