#pragma once

#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

// EventSetup data is known by its C++ type, so there is nothing to register.
#define TYPELOOKUP_ALPAKA_DATA_REG(...) static_assert(true)
#define TYPELOOKUP_ALPAKA_TEMPLATED_DATA_REG(...) static_assert(true)
