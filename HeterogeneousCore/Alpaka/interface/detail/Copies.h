#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/Alpaka/interface/detail/Allocation.h"

namespace alpaka {

  namespace detail {
    template <class T>
    concept OnHost = std::is_same_v<Dev<T>, DevCpu>;

    template <class Wanted, class Present>
    [[noreturn]] void refuseExtent(char const* what, Wanted const& wanted, Present const& present, char const* why) {
      std::ostringstream message;
      message << "alpaka::" << what << " has the extent " << present << ", and " << wanted << " is wanted" << why;
      throw std::runtime_error(message.str());
    }

    /// The number of elements of `extent`, which must be the first ones of the view.
    template <class TView, class TDim, class TIdx>
    std::size_t checkedCount(char const* what, TView const& view, Vec<TDim, TIdx> const& extent) {
      auto const present = getExtents(view);
      Vec<TDim, std::size_t> const wanted(extent);  // A negative number becomes too large.
      if constexpr (TDim::value <= 1) {
        if (wanted.prod() > view.size())
          refuseExtent(what, extent, present, "");
      } else {
        static_assert(decltype(present)::size() == TDim::value, "the extent and the view differ in their dimensions");
        for (std::size_t d = 0; d != TDim::value; ++d)
          if (auto const length = static_cast<std::size_t>(present[d]);
              wanted[d] > length || (d > 0 && wanted[d] < length))
            refuseExtent(what, extent, present, ": in Septum only the first dimension may be partial");
      }
      return wanted.prod();
    }

    /// What keeps a view's memory alive, if it can.
    template <class TView>
    auto holdOn(TView const& view) {
      if constexpr (Container<TView>)
        return 0;
      else
        return view;
    }

    template <class TQueue, class Work>
    void inOrderOnHost(TQueue const& queue, Work work) {
      if (queue.isEmpty())
        work();
      else
        queue.runOnHost(std::move(work));
    }
  }  // namespace detail

  template <concepts::Queue TQueue, detail::View To, detail::View From, class TExtent>
  void memcpy(TQueue const& queue, To&& to, From const& from, TExtent const& extent) {
    using T = std::remove_pointer_t<decltype(to.data())>;
    static_assert(!std::is_const_v<T>, "the destination of alpaka::memcpy is constant");
    static_assert(std::is_same_v<T const, Elem<From> const>, "alpaka::memcpy needs views of the same element type");
    detail::checkedCount("memcpy's source", from, detail::asVec(extent));
    std::size_t const bytes = sizeof(T) * detail::checkedCount("memcpy's destination", to, detail::asVec(extent));
    void* const target = to.data();
    void const* const source = from.data();
    if (bytes == 0)
      return;
    if constexpr (!detail::OnHost<To> || !detail::OnHost<From>) {
      static_assert(!detail::OnHost<TQueue>, "a copy to or from a GPU needs a queue of a GPU");
      if constexpr (detail::OnHost<From>)
        queue.upload(target, source, bytes);
      else
        queue.copy(target, source, bytes);
    } else {
      detail::inOrderOnHost(queue, [=, held = std::pair(detail::holdOn(to), detail::holdOn(from))] {
        std::memmove(target, source, bytes);
      });
    }
  }

  /// Copies all of the source.
  template <concepts::Queue TQueue, detail::View To, detail::View From>
  void memcpy(TQueue const& queue, To&& to, From const& from) {
    ::alpaka::memcpy(queue, to, from, getExtents(from));
  }

  template <concepts::Queue TQueue, detail::View TView, class TExtent>
  void memset(TQueue const& queue, TView&& view, std::uint8_t byte, TExtent const& extent) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(view.data())>>, "alpaka::memset's view is constant");
    std::size_t const bytes = sizeof(Elem<TView>) * detail::checkedCount("memset's view", view, detail::asVec(extent));
    void* const target = view.data();
    if (bytes == 0)
      return;
    if constexpr (detail::OnHost<TView>) {
      detail::inOrderOnHost(queue, [=, held = detail::holdOn(view)] { std::memset(target, byte, bytes); });
    } else {
      static_assert(!detail::OnHost<TQueue>, "setting a GPU's memory needs a queue of a GPU");
      queue.set(target, byte, bytes);
    }
  }

  template <concepts::Queue TQueue, detail::View TView>
  void memset(TQueue const& queue, TView&& view, std::uint8_t byte) {
    ::alpaka::memset(queue, view, byte, getExtents(view));
  }

  template <concepts::Queue TQueue, detail::View TView>
  void fill(TQueue const& queue, TView&& view, Elem<TView> const& value) {
    if constexpr (detail::OnHost<TView>) {
      detail::inOrderOnHost(queue, [data = view.data(), size = view.size(), value, held = detail::holdOn(view)] {
        std::fill_n(data, size, value);
      });
    } else {
      // With no kernel, so that host files can do it too.
      auto values = allocAsyncMappedBuf<Elem<TView>, Idx<TView>>(queue, getExtents(view));
      std::fill(values.begin(), values.end(), value);
      ::alpaka::memcpy(queue, view, values);
    }
  }

}  // namespace alpaka
