#pragma once

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif

#include "HeterogeneousCore/HIPRuntime/src/api/Overloads.h"
// Needs the types above.
#include "HeterogeneousCore/HIPRuntime/src/api/ExtendedLaunch.h"
