#pragma once

#include "HeterogeneousCore/Portable/interface/detail/CollectionBase.h"
#include "HeterogeneousCore/Portable/interface/detail/StoredCollection.h"

/// A layout in one buffer of host memory: an event product, which files can store.
template <class L>
class PortableHostCollection : public ::septum::internal::portable::CollectionBase<::alpaka::DevCpu, L> {
public:
  using ::septum::internal::portable::CollectionBase<::alpaka::DevCpu, L>::CollectionBase;
  using Layout = L;  // again, since ROOT does not look for it in a base
  using SeptumPortable = PortableHostCollection;
};

template <class... Layouts>
using PortableHostMultiCollection = ::septum::internal::portable::NoMultiCollection<Layouts...>;
template <class... Layouts>
using PortableHostCollection2 = PortableHostMultiCollection<Layouts...>;
template <class... Layouts>
using PortableHostCollection3 = PortableHostMultiCollection<Layouts...>;
template <class... Layouts>
using PortableHostCollection4 = PortableHostMultiCollection<Layouts...>;
template <class... Layouts>
using PortableHostCollection5 = PortableHostMultiCollection<Layouts...>;
