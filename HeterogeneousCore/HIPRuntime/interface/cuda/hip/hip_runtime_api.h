#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Overloads.h"
// Needs the types above.
#include "HeterogeneousCore/HIPRuntime/interface/detail/api/ExtendedLaunch.h"
