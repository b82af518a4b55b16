#pragma once

#include <cstring>
#include <memory>
#include <mutex>

#include "HeterogeneousCore/Portable/interface/detail/Allocation.h"
#include "HeterogeneousCore/Portable/interface/detail/Sizes.h"
#include "HeterogeneousCore/SoA/interface/Layout.h"

namespace septum::internal::portable {

  inline std::mutex packingMutex;

  /// A layout in one buffer on `TDev`, which may be the host.
  template <class TDev, class L>
  class CollectionBase {
    using SeptumShape = typename L::SeptumShape;
    using SeptumSizes = Sizes<SeptumShape::blocks>;

  public:
    using Layout = L;
    using View = typename Layout::View;
    using ConstView = typename Layout::ConstView;
    using Buffer = ::cms::alpakatools::device_buffer<TDev, std::byte[]>;
    using ConstBuffer = ::cms::alpakatools::const_device_buffer<TDev, std::byte[]>;

    explicit CollectionBase(::edm::Uninitialized) noexcept {}

    /// The values are uninitialised. With a queue, the memory comes from a cache, and on the host it is pinned.
    template <AllocatesOn<TDev> Where>
    CollectionBase(Where const& where, SeptumSizes const& sizes)
        : septumBuffer_(makeBuffer<TDev, std::byte[]>(where, SeptumShape::bytes(sizes.values.data()))),
          septumView_(Layout(septumBuffer_->data(), SeptumShape::sizeOf(sizes.values.data()))) {}
    template <AllocatesOn<TDev> Where>
    CollectionBase(SeptumSizes const& sizes, Where const& where) : CollectionBase(where, sizes) {}
    template <AllocatesOn<TDev> Where, Count... Counts>
      requires(sizeof...(Counts) > 1 && sizeof...(Counts) == SeptumShape::blocks)
    CollectionBase(Where const& where, Counts... sizes) : CollectionBase(where, SeptumSizes(sizes...)) {}

    template <class Host = TDev>
      requires isHost<Host>
    explicit CollectionBase(SeptumSizes const& sizes) : CollectionBase(::cms::alpakatools::host(), sizes) {}
    template <Count... Counts>
      requires(isHost<TDev> && sizeof...(Counts) > 1 && sizeof...(Counts) == SeptumShape::blocks)
    explicit CollectionBase(Counts... sizes) : CollectionBase(SeptumSizes(sizes...)) {}

    CollectionBase(CollectionBase&&) = default;
    CollectionBase& operator=(CollectionBase&&) = default;

    View& view() { return septumView_; }
    ConstView const& view() const { return septumView_; }
    ConstView const& const_view() const { return septumView_; }
    View& operator*() { return septumView_; }
    ConstView const& operator*() const { return septumView_; }
    View* operator->() { return &septumView_; }
    ConstView const* operator->() const { return &septumView_; }

    /// With blocks, an array.
    auto size() const { return septumView_.metadata().size(); }

    Buffer buffer() { return septumWhole(); }
    ConstBuffer buffer() const { return septumWhole(); }
    ConstBuffer const_buffer() const { return septumWhole(); }

    template <::alpaka::concepts::Queue TQueue>
    void zeroInitialise(TQueue const& queue) {
      if (septumBuffer_)
        ::alpaka::memset(queue, *septumBuffer_, 0);
    }
    void zeroInitialise()
      requires isHost<TDev>
    {
      if (septumBuffer_ && septumBuffer_->size() != 0)
        std::memset(septumBuffer_->data(), 0, septumBuffer_->size());
    }

    /// Copies a view of the same size, item by item. It must lie where the queue's device can read it.
    template <::alpaka::concepts::Queue TQueue>
    void deepCopy(TQueue const& queue, ConstView const& from) {
      septumPairItems(from, [&](std::byte* to, std::byte const* source, std::size_t bytes) {
        ::alpaka::memcpy(queue, ::cms::alpakatools::make_device_view(queue, to, bytes),
                         ::cms::alpakatools::make_device_view(queue, source, bytes));
      });
    }
    void deepCopy(ConstView const& from)
      requires isHost<TDev>
    {
      septumPairItems(from, [](void* to, void const* source, std::size_t bytes) { std::memmove(to, source, bytes); });
    }

  private:
    friend struct Internals;

    bool septumIsUninitialized() const { return !septumPack_ && !septumBuffer_; }

    /// Borrowed columns lie apart. They are read-only, so whoever asks for one buffer can be given a copy.
    Buffer const& septumWhole() const {
      if (septumPack_) {
        std::lock_guard const lock(packingMutex);
        if (!septumBuffer_)
          septumBuffer_.emplace(septumPack_(septumView_, septumPackContext_.get()));
      }
      return required(septumBuffer_);
    }

    template <class Copy>
    void septumPairItems(ConstView const& from, Copy copy) {
      if (from.metadata().size() != size())
        throw std::runtime_error("deepCopy needs a view of the collection's own size");
      auto const& target = soa::Access::placesOf(const_view());
      auto const& source = soa::Access::placesOf(from);
      std::size_t bytes[SeptumShape::addresses];
      SeptumShape::listUsedBytes(target.sizes, bytes);
      for (std::size_t item = 0; item != SeptumShape::addresses; ++item)
        if (bytes[item] != 0 && target.addresses[item] && source.addresses[item])
          copy(static_cast<std::byte*>(target.addresses[item]), static_cast<std::byte const*>(source.addresses[item]),
               bytes[item]);
    }

    mutable std::optional<Buffer> septumBuffer_;
    View septumView_;
    /// Null unless the columns are borrowed.
    Buffer (*septumPack_)(ConstView const&, void const* context) = nullptr;
    std::shared_ptr<void const> septumPackContext_;
  };

  template <class... Layouts>
  struct NoMultiCollection {
    static_assert(sizeof...(Layouts) == 0,
                  "Septum has no multi-collections. Join the layouts with GENERATE_SOA_BLOCKS, as CMSSW 16_0 does");
  };

}  // namespace septum::internal::portable
