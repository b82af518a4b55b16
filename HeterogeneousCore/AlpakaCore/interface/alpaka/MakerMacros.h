#pragma once

#include "FWCore/Framework/interface/MakerMacros.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

#define SEPTUM_DEFINE_EXPANDED_MODULE(...) DEFINE_FWK_MODULE(__VA_ARGS__)

/// Makes a class of the back end's namespace a plugin, under a name such as `alpaka_cuda_async::X`.
#define DEFINE_FWK_ALPAKA_MODULE(...) SEPTUM_DEFINE_EXPANDED_MODULE(ALPAKA_ACCELERATOR_NAMESPACE::__VA_ARGS__)
