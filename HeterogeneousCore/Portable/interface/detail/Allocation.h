#pragma once

#include <optional>
#include <stdexcept>
#include <type_traits>

#include "FWCore/Utilities/interface/Helpers.h"
#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"

namespace septum::internal::portable {

  template <class TDev>
  inline constexpr bool isHost = std::is_same_v<TDev, ::alpaka::DevCpu>;

  /// What can give memory on `TDev`: itself, or one of its queues. Any queue can give the host pinned memory.
  template <class Where, class TDev>
  concept AllocatesOn = std::is_same_v<Where, TDev> ||
                        (::alpaka::isQueue<Where> && (isHost<TDev> || std::is_same_v<::alpaka::Dev<Where>, TDev>));

  template <class TDev, class T, class Where, class... Length>
  ::cms::alpakatools::device_buffer<TDev, T> makeBuffer(Where const& where, Length... length) {
    if constexpr (isHost<TDev> && ::alpaka::isQueue<Where>)
      return ::cms::alpakatools::make_host_buffer<T>(where, length...);
    else
      return ::cms::alpakatools::make_device_buffer<T>(where, length...);
  }

  template <class Buffer>
  Buffer const& required(std::optional<Buffer> const& buffer) {
    if (!buffer)
      throw std::logic_error("A portable collection or object that was made with edm::kUninitialized has no buffer");
    return *buffer;
  }

  /// Reaches what collections and objects keep from users.
  struct Internals {
    template <class Product>
    static bool isUninitialized(Product const& product) {
      return product.septumIsUninitialized();
    }

    template <class Collection>
    static bool isBorrowed(Collection const& collection) {
      return collection.septumPack_ != nullptr;
    }

    /// Makes an empty collection a view of columns that lie elsewhere, and that outlive it.
    template <class Collection>
    static void borrow(Collection& collection,
                       typename Collection::View const& view,
                       decltype(Collection::septumPack_) pack,
                       std::shared_ptr<void const> context = nullptr) {
      collection.septumView_ = view;
      collection.septumPack_ = pack;
      collection.septumPackContext_ = std::move(context);
    }

    template <class Object>
    static void* const* addressOf(Object const& object) {
      return &object.septumAddress_;
    }
  };

}  // namespace septum::internal::portable
