#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Bfloat16.h"
