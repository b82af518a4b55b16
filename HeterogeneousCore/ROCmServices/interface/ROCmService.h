#pragma once

#include "HeterogeneousCore/ROCmServices/interface/ROCmInterface.h"

// The older name. Services are found by type, so edm::Service<ROCmService> needs the very same one.
using ROCmService = ROCmInterface;
