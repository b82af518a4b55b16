#pragma once

#include "HeterogeneousCore/Portable/interface/detail/AsTable.h"
#include "HeterogeneousCore/Portable/interface/detail/CollectionBase.h"

namespace septum::internal::portable {

  template <class TDev, class Layout>
  struct DeviceCollectionBase {
    static_assert(!::alpaka::isDevice<Layout>,
                  "The device now comes first: write PortableDeviceCollection<TDev, Layout> and "
                  "PortableCollection<TDev, Layout>, as CMSSW has done since 2026");
    static_assert(!isHost<TDev>, "On the host, use PortableHostCollection<Layout> or PortableCollection<TDev, Layout>");
    using Type = CollectionBase<TDev, Layout>;
  };

}  // namespace septum::internal::portable

/// A layout in one buffer on a GPU. The host may ask it for its size, and its views for addresses.
template <class TDev, class L>
class PortableDeviceCollection : public ::septum::internal::portable::DeviceCollectionBase<TDev, L>::Type {
public:
  using ::septum::internal::portable::CollectionBase<TDev, L>::CollectionBase;
  using SeptumTransient = void;
};

template <class TDev, class... Layouts>
using PortableDeviceMultiCollection = ::septum::internal::portable::NoMultiCollection<Layouts...>;
