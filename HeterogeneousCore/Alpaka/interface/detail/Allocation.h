#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "HeterogeneousCore/Alpaka/interface/detail/Views.h"

// Buffers start uninitialised, and no constructor of their elements runs.
namespace alpaka {

  namespace detail {
    template <class TElem, class TIdx, class TDev, class TExtent, class Allocate>
    auto makeBuffer(TDev const& device, TExtent const& given, Allocate allocate) {
      auto const extent = asVec(given);
      std::size_t bytes = sizeof(TElem);
      for (auto const length : extent)
        if (length < 1 ? length != 0 : !std::in_range<TIdx>(length) || bytes > PTRDIFF_MAX / std::size_t(length))
          throw std::runtime_error("an alpaka buffer cannot have the extent " + std::to_string(length));
        else
          bytes *= static_cast<std::size_t>(length);
      return Buffer<TDev, TElem, Dim<decltype(extent)>, TIdx>(device, allocate(bytes), extent);
    }
  }  // namespace detail

  template <class TElem, class TIdx, concepts::Device TDev, class TExtent = Vec<DimInt<0>, TIdx>>
  auto allocBuf(TDev const& device, TExtent const& extent = {}) {
    return detail::makeBuffer<TElem, TIdx>(device, extent, [&](std::size_t bytes) { return device.allocate(bytes); });
  }

  /// Host memory that the platform's devices can reach.
  template <class TElem, class TIdx, class TPlatform, class TExtent = Vec<DimInt<0>, TIdx>>
  auto allocMappedBuf(DevCpu const& host, TPlatform const&, TExtent const& extent = {}) {
    return detail::makeBuffer<TElem, TIdx>(host, extent, &TPlatform::allocateMapped);
  }

  /// In queue order: it may be dropped while work in this queue still uses it.
  template <class TElem, class TIdx, concepts::Queue TQueue, class TExtent = Vec<DimInt<0>, TIdx>>
  auto allocAsyncBuf(TQueue const& queue, TExtent const& extent = {}) {
    return detail::makeBuffer<TElem, TIdx>(queue.device(), extent, [&](std::size_t n) { return queue.allocate(n); });
  }

  /// Both of these at once. The real library does not have it.
  template <class TElem, class TIdx, concepts::Queue TQueue, class TExtent = Vec<DimInt<0>, TIdx>>
  auto allocAsyncMappedBuf(TQueue const& queue, TExtent const& extent = {}) {
    return detail::makeBuffer<TElem, TIdx>(DevCpu(), extent, [&](std::size_t n) { return queue.allocateMapped(n); });
  }

}  // namespace alpaka
