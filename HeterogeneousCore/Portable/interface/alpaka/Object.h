#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/AssertDeviceMatchesHostCollection.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousCore/Portable/interface/Object.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  /// The object that lives on this back end's device.
  template <class T>
  using PortableObject = ::PortableObject<T, Device>;

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE
