#pragma once

#include <vector_functions.h>
#include <vector_types.h>

// CUDA 13 deprecates double4 and its like; HIP does not.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include "HeterogeneousCore/HIPRuntime/interface/detail/api/VectorOperators.h"
#pragma GCC diagnostic pop
