#pragma once

#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToHost.h"
#include "HeterogeneousCore/Portable/interface/DeviceCollection.h"
#include "HeterogeneousCore/Portable/interface/HostCollection.h"

/// The collection that lives on `TDev`.
template <class TDev, class Layout>
using PortableCollection = std::conditional_t<::septum::internal::portable::isHost<TDev>,
                                              PortableHostCollection<Layout>,
                                              PortableDeviceCollection<TDev, Layout>>;

template <class TDev, class... Layouts>
using PortableMultiCollection = ::septum::internal::portable::NoMultiCollection<Layouts...>;

namespace cms::alpakatools {

  template <class TDev, class Layout>
  struct CopyToHost<::PortableDeviceCollection<TDev, Layout>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, ::PortableDeviceCollection<TDev, Layout> const& from) {
      using Internals = ::septum::internal::portable::Internals;
      if (Internals::isUninitialized(from))
        return ::PortableHostCollection<Layout>(::edm::kUninitialized);
      ::PortableHostCollection<Layout> to(queue, from.size());
      if (Internals::isBorrowed(from))
        to.deepCopy(queue, from.view());
      else
        ::alpaka::memcpy(queue, to.buffer(), from.buffer());
      return to;
    }
  };

  template <class Layout>
  struct CopyToDevice<::PortableHostCollection<Layout>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, ::PortableHostCollection<Layout> const& from) {
      using Internals = ::septum::internal::portable::Internals;
      using Result = ::PortableCollection<::alpaka::Dev<TQueue>, Layout>;
      if (Internals::isUninitialized(from))
        return Result(::edm::kUninitialized);
      Result to(queue, from.size());
      if (Internals::isBorrowed(from)) {
        // One transfer from pinned memory costs less than one for each column.
        ::PortableHostCollection<Layout> pinned(queue, from.size());
        pinned.deepCopy(from.view());
        ::alpaka::memcpy(queue, to.buffer(), pinned.buffer());
      } else {
        ::alpaka::memcpy(queue, to.buffer(), from.buffer());
      }
      return to;
    }
  };

}  // namespace cms::alpakatools
