#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/AssertDeviceMatchesHostCollection.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousCore/Portable/interface/Collection.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  /// The collection that lives on this back end's device.
  template <class Layout>
  using PortableCollection = ::PortableCollection<Device, Layout>;

  template <class... Layouts>
  using PortableMultiCollection = ::PortableMultiCollection<Device, Layouts...>;
  template <class... Layouts>
  using PortableCollection2 = PortableMultiCollection<Layouts...>;
  template <class... Layouts>
  using PortableCollection3 = PortableMultiCollection<Layouts...>;
  template <class... Layouts>
  using PortableCollection4 = PortableMultiCollection<Layouts...>;
  template <class... Layouts>
  using PortableCollection5 = PortableMultiCollection<Layouts...>;

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE
