#pragma once

#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToHost.h"
#include "HeterogeneousCore/Portable/interface/DeviceObject.h"
#include "HeterogeneousCore/Portable/interface/HostObject.h"

namespace septum::internal::portable {

  template <class T, class TDev>
  using ObjectOn = std::conditional_t<isHost<TDev>, PortableHostObject<T>, PortableDeviceObject<T, TDev>>;

  template <class To, class TQueue, class From>
  To copyObject(TQueue& queue, From const& from) {
    if (Internals::isUninitialized(from))
      return To(::edm::kUninitialized);
    To to(queue);
    ::alpaka::memcpy(queue, to.buffer(), from.buffer());
    return to;
  }

}  // namespace septum::internal::portable

/// The object that lives on a device. The struct and the device may come in either order.
template <class A, class B>
using PortableObject = std::conditional_t<::alpaka::isDevice<B>,
                                          ::septum::internal::portable::ObjectOn<A, B>,
                                          ::septum::internal::portable::ObjectOn<B, A>>;

namespace cms::alpakatools {

  template <class T, class TDev>
  struct CopyToHost<::PortableDeviceObject<T, TDev>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, ::PortableDeviceObject<T, TDev> const& from) {
      return ::septum::internal::portable::copyObject<::PortableHostObject<T>>(queue, from);
    }
  };

  template <class T>
  struct CopyToDevice<::PortableHostObject<T>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, ::PortableHostObject<T> const& from) {
      return ::septum::internal::portable::copyObject<::PortableObject<T, ::alpaka::Dev<TQueue>>>(queue, from);
    }
  };

}  // namespace cms::alpakatools
