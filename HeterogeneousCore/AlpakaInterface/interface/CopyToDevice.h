#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"

namespace cms::alpakatools {

  /// Specialise it for a product on the host, with `template <class TQueue> static auto copyAsync(TQueue&, T const&)`,
  /// which returns the product on the queue's device.
  template <class T>
  struct CopyToDevice;

  template <class T, class TDim>
  struct CopyToDevice<::alpaka::BufCpu<T, TDim, Idx>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, ::alpaka::BufCpu<T, TDim, Idx> const& from) {
      auto to = ::alpaka::allocAsyncBuf<T, Idx>(queue, ::alpaka::getExtents(from));
      ::alpaka::memcpy(queue, to, from);
      return to;
    }
  };

}  // namespace cms::alpakatools
