#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousCore/AlpakaInterface/interface/devices.h"
#include "HeterogeneousCore/AlpakaInterface/interface/host.h"
#include "HeterogeneousCore/AlpakaInterface/interface/traits.h"

// In all of these, T is a single value, U[] with a length as the last argument, or U[N].
namespace septum::internal::portable {

  template <class T>
  using DimOf = ::alpaka::DimInt<std::is_array_v<T> ? 1 : 0>;

  /// A length as any integer, or in braces.
  class Length {
  public:
    template <class Number>
      requires std::is_convertible_v<Number, long long>
    Length(Number number) : value_(static_cast<::alpaka_common::Extent>(number)) {
      if (auto const given = static_cast<long long>(number); given != value_)
        throw std::runtime_error("an alpaka buffer or view cannot have " + std::to_string(given) + " elements");
    }
    Length(::alpaka_common::Vec1D const& extent) : value_(extent[0]) {}

    ::alpaka_common::Vec1D extent() const { return value_; }

    Length within(std::size_t size) const {
      if (value_ > size)
        throw std::runtime_error("a span of " + std::to_string(size) + " elements cannot give a view of " +
                                 std::to_string(value_));
      return *this;
    }

  private:
    ::alpaka_common::Extent value_;
  };

  template <class T>
  concept OfFixedSize = !std::is_unbounded_array_v<T>;
  template <class T>
  concept OfGivenSize = std::is_unbounded_array_v<T>;
  template <class T>
  concept QueueOrDevice = ::alpaka::isQueue<T> || ::alpaka::isDevice<T>;

  template <OfFixedSize T>
  auto fixedExtent() {
    if constexpr (std::is_array_v<T>)
      return ::alpaka_common::Vec1D(std::extent_v<T>);
    else
      return ::alpaka_common::Scalar();
  }

  template <class T, class Where, class TExtent>
  auto allocateOn(Where const& where, TExtent const& extent) {
    if constexpr (::alpaka::isQueue<Where>)
      return ::alpaka::allocAsyncBuf<std::remove_extent_t<T>, ::alpaka_common::Idx>(where, extent);
    else
      return ::alpaka::allocBuf<std::remove_extent_t<T>, ::alpaka_common::Idx>(where, extent);
  }

  template <class Where>
  auto deviceOf(Where const& where) {
    if constexpr (::alpaka::isQueue<Where>)
      return ::alpaka::getDev(where);
    else
      return where;
  }

  template <class T, std::size_t N>
  void acceptSpan(std::span<T, N> const&);
  /// Also true of a class that derives from a span, as a layout's column does.
  template <class T>
  concept Span = requires(T const& span) { acceptSpan(span); };

}  // namespace septum::internal::portable

namespace cms::alpakatools {

  template <class TDev, class T>
  using device_buffer = ::alpaka::Buf<TDev, std::remove_extent_t<T>, ::septum::internal::portable::DimOf<T>, Idx>;
  template <class TDev, class T>
  using const_device_buffer = ::alpaka::ViewConst<device_buffer<TDev, T>>;
  template <class TDev, class T>
  using device_view =
      ::alpaka::ViewPlainPtr<TDev, std::remove_extent_t<T>, ::septum::internal::portable::DimOf<T>, Idx>;

  template <class T>
  using host_buffer = device_buffer<DevHost, T>;
  template <class T>
  using const_host_buffer = const_device_buffer<DevHost, T>;
  template <class T>
  using host_view = device_view<DevHost, T>;

  // With a queue, it comes from a cache, and may be dropped as soon as the work on it has been queued there.

  template <::septum::internal::portable::OfFixedSize T, ::septum::internal::portable::QueueOrDevice Where>
  auto make_device_buffer(Where const& where) {
    return ::septum::internal::portable::allocateOn<T>(where, ::septum::internal::portable::fixedExtent<T>());
  }
  template <::septum::internal::portable::OfGivenSize T, ::septum::internal::portable::QueueOrDevice Where>
  auto make_device_buffer(Where const& where, ::septum::internal::portable::Length length) {
    return ::septum::internal::portable::allocateOn<T>(where, length.extent());
  }

  // Pageable.

  template <::septum::internal::portable::OfFixedSize T>
  host_buffer<T> make_host_buffer() {
    return make_device_buffer<T>(host());
  }
  template <::septum::internal::portable::OfGivenSize T>
  host_buffer<T> make_host_buffer(::septum::internal::portable::Length length) {
    return make_device_buffer<T>(host(), length);
  }

  // Pinned.

  template <::septum::internal::portable::OfFixedSize T, class TPlatform>
  host_buffer<T> make_host_buffer() {
    return ::alpaka::allocMappedBuf<std::remove_extent_t<T>, Idx>(host(), platform<TPlatform>(),
                                                                  ::septum::internal::portable::fixedExtent<T>());
  }
  template <::septum::internal::portable::OfGivenSize T, class TPlatform>
  host_buffer<T> make_host_buffer(::septum::internal::portable::Length length) {
    return ::alpaka::allocMappedBuf<std::remove_extent_t<T>, Idx>(host(), platform<TPlatform>(), length.extent());
  }

  // Pinned, from a cache, and in the queue's order.

  template <::septum::internal::portable::OfFixedSize T, ::alpaka::concepts::Queue TQueue>
  host_buffer<T> make_host_buffer(TQueue const& queue) {
    return ::alpaka::allocAsyncMappedBuf<std::remove_extent_t<T>, Idx>(queue,
                                                                       ::septum::internal::portable::fixedExtent<T>());
  }
  template <::septum::internal::portable::OfGivenSize T, ::alpaka::concepts::Queue TQueue>
  host_buffer<T> make_host_buffer(TQueue const& queue, ::septum::internal::portable::Length length) {
    return ::alpaka::allocAsyncMappedBuf<std::remove_extent_t<T>, Idx>(queue, length.extent());
  }

  // Views.

  template <class T, ::septum::internal::portable::QueueOrDevice Where>
    requires(!std::is_array_v<T> && !::septum::internal::portable::Span<T>)
  device_view<::alpaka::Dev<Where>, T> make_device_view(Where const& where, T& value) {
    return {std::addressof(value), ::septum::internal::portable::deviceOf(where), Scalar()};
  }
  template <class T, ::septum::internal::portable::QueueOrDevice Where>
    requires std::is_bounded_array_v<T>
  device_view<::alpaka::Dev<Where>, T> make_device_view(Where const& where, T& array) {
    return {array, ::septum::internal::portable::deviceOf(where), ::septum::internal::portable::fixedExtent<T>()};
  }
  template <class T, ::septum::internal::portable::QueueOrDevice Where>
  device_view<::alpaka::Dev<Where>, T[]> make_device_view(Where const& where,
                                                          T* data,
                                                          ::septum::internal::portable::Length length) {
    return {data, ::septum::internal::portable::deviceOf(where), length.extent()};
  }
  template <class T = void, ::septum::internal::portable::QueueOrDevice Where, class U, std::size_t N>
  auto make_device_view(Where const& where, std::span<U, N> span, ::septum::internal::portable::Length length) {
    using Element = std::conditional_t<std::is_void_v<T>, U, T>;
    return make_device_view<Element>(where, span.data(), length.within(span.size()));
  }
  template <class T = void, ::septum::internal::portable::QueueOrDevice Where, class U, std::size_t N>
  auto make_device_view(Where const& where, std::span<U, N> span) {
    return make_device_view<T>(where, span, span.size());
  }

  /// As `make_device_view`, on the host.
  template <class T = void, class Data>
  auto make_host_view(Data&& data) {
    if constexpr (std::is_void_v<T>)
      return make_device_view(host(), std::forward<Data>(data));
    else
      return make_device_view<T>(host(), std::forward<Data>(data));
  }
  template <class T = void, class Data>
  auto make_host_view(Data&& data, ::septum::internal::portable::Length length) {
    if constexpr (std::is_void_v<T>)
      return make_device_view(host(), std::forward<Data>(data), length);
    else
      return make_device_view<std::remove_extent_t<T>>(host(), std::forward<Data>(data), length);
  }

}  // namespace cms::alpakatools
