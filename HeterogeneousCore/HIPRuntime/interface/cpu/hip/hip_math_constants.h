#pragma once

#include "HeterogeneousCore/HIPRuntime/src/api/MathConstants.h"
