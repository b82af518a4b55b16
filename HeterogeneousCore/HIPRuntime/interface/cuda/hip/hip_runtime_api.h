#pragma once

#include "HeterogeneousCore/HIPRuntime/src/api/Overloads.h"
// Needs the types above.
#include "HeterogeneousCore/HIPRuntime/src/api/ExtendedLaunch.h"
