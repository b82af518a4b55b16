#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Complex.h"
