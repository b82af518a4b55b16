#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/MathConstants.h"
