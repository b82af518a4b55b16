#pragma once

#include "HeterogeneousCore/HIPRuntime/src/api/Bfloat16.h"
