#pragma once

// The part of the alpaka library's interface that CMSSW's packages use. It is included as <alpaka/alpaka.hpp>.

// Packages count on getting these.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <numeric>
#include <optional>
#include <sstream>
#include <vector>

#include "HeterogeneousCore/Alpaka/interface/detail/Allocation.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Atomics.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Copies.h"
#include "HeterogeneousCore/Alpaka/interface/detail/InKernel.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Launch.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Maths.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Queues.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Ranges.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Serial.h"

#ifdef SEPTUM_ALPAKA_GPU
#include "HeterogeneousCore/Alpaka/interface/detail/GpuAccelerator.h"
#endif
