#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

#ifndef ALPAKA_ACCELERATOR_NAMESPACE
#error "This header is for sources in an alpaka/ folder, whose BuildFile has <flags ALPAKA_BACKENDS=\"1\"/>"
#endif

/// The serial back end and a GPU's are loaded together, so what differs between them needs a namespace for each.
#define SEPTUM_PORTABLE_NAMESPACE septum::internal::portable::inline ALPAKA_TYPE_ALIAS(On)

namespace SEPTUM_PORTABLE_NAMESPACE {
  namespace own = ::ALPAKA_ACCELERATOR_NAMESPACE;
}
