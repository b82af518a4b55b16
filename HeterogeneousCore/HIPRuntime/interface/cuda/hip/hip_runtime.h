#pragma once

#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __CUDACC__
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#if defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define __HIP_DEVICE_COMPILE__ 1
#endif

#include "HeterogeneousCore/HIPRuntime/src/cuda/Intrinsics.h"
// Needs the atomics above.
#include "HeterogeneousCore/HIPRuntime/src/api/Language.h"
#endif
