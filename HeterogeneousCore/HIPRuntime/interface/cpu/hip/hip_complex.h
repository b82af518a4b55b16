#pragma once

#include "HeterogeneousCore/HIPRuntime/src/api/Complex.h"
