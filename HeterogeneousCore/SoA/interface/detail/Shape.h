#pragma once

// Where a layout's items lie, and what its views and metadata hold.

#include <array>
#include <iosfwd>
#include <utility>

#include "HeterogeneousCore/SoA/interface/detail/Items.h"

namespace septum::internal::soa {

  /// All that a view is: the size of each block, and the address of each item. Nested blocks are laid flat.
  template <std::size_t blocks, std::size_t count>
  struct Places {
    size_type sizes[blocks] = {};
    void* addresses[count] = {};
  };

  /// Copies value by value. The optimiser then drops those that go unused, which it may not with a whole array.
  template <std::size_t firstBlock, std::size_t first, class From, std::size_t... block, std::size_t... item>
  SOA_HOST_DEVICE SOA_INLINE Places<sizeof...(block), sizeof...(item)> pick(From const& from,
                                                                            std::index_sequence<block...>,
                                                                            std::index_sequence<item...>) {
    return {{from.sizes[firstBlock + block]...}, {from.addresses[first + item]...}};
  }

  /// The first argument only spares the macros a comma.
  template <class, class... Items>
  struct Shape {
    static_assert(sizeof...(Items) != 0, "A layout needs a column, a scalar or a block");

    static constexpr std::size_t itemCount = sizeof...(Items);
    static constexpr bool hasBlocks = (... || (Items::kind == ItemKind::Block));
    static constexpr bool hasOnlyBlocks = (... && (Items::kind == ItemKind::Block));
    static constexpr std::size_t blocks = hasBlocks ? (... + Items::blocks) : 1;
    static constexpr std::size_t addresses = (... + Items::addresses);

    /// As users give it.
    using Size = std::conditional_t<hasBlocks, std::array<size_type, blocks>, size_type>;
    using Places = soa::Places<blocks, addresses>;

    SOA_HOST_DEVICE static constexpr size_type const* sizesIn(Size const& size) {
      if constexpr (hasBlocks)
        return size.data();
      else
        return &size;
    }

    SOA_HOST_DEVICE SOA_INLINE static Size sizeOf(size_type const* sizes) {
      if constexpr (hasBlocks) {
        Size size{};
        for (std::size_t block = 0; block != blocks; ++block)
          size[block] = sizes[block];
        return size;
      } else {
        return *sizes;
      }
    }

    SOA_HOST_DEVICE static constexpr std::size_t bytes(size_type const* sizes) {
      std::size_t sum = 0;
      (..., (sum += Items::bytes(sizes), sizes += Items::blocks));
      return sum;
    }

    SOA_HOST_DEVICE static void place(std::byte* next, size_type const* sizes, void** address) {
      (..., (Items::place(next, sizes, address), next += Items::bytes(sizes), sizes += Items::blocks,
             address += Items::addresses));
    }

    /// For each address, the bytes from there on that hold values.
    static void listUsedBytes(size_type const* sizes, std::size_t* used) {
      (..., (Items::listUsedBytes(sizes, used), sizes += Items::blocks, used += Items::addresses));
    }

    /// Each item's first place among the sizes, and among the addresses.
    struct Start {
      std::size_t block = 0, address = 0;
    };
    SOA_HOST_DEVICE static constexpr Start startOf(std::size_t item) {
      Start start;
      std::size_t next = 0;
      (..., (next++ < item ? void((start.block += Items::blocks, start.address += Items::addresses)) : void()));
      return start;
    }

    /// The places of this shape, out of those of one that holds it.
    template <std::size_t firstBlock = 0, std::size_t firstAddress = 0, class From>
    SOA_HOST_DEVICE SOA_INLINE static Places within(From const& from) {
      return pick<firstBlock, firstAddress>(from, std::make_index_sequence<blocks>(),
                                            std::make_index_sequence<addresses>());
    }

    template <class Stream>
    static void print(Stream& out, char const* const* name, size_type const* sizes) {
      std::size_t offset = 0;
      for (std::size_t const size : {Items::bytes(std::exchange(sizes, sizes + Items::blocks))...})
        out << "  " << *name++ << ": " << size << " bytes at offset " << std::exchange(offset, offset + size) << '\n';
    }
  };

  /// What a layout holds.
  template <class ItsShape>
  struct Extent {
    Extent() = default;
    SOA_HOST_DEVICE Extent(std::byte* itsStart, size_type const* itsSizes, std::size_t enforcedAlignment)
        : start(itsStart) {
      if (reinterpret_cast<std::uintptr_t>(start) % enforcedAlignment != 0)
        fail<std::runtime_error>("A layout's buffer is misaligned: it must start at a multiple of %d bytes",
                                 static_cast<int>(enforcedAlignment));
      for (std::size_t block = 0; block != ItsShape::blocks; ++block)
        if ((sizes[block] = itsSizes[block]) < 0)
          fail<std::runtime_error>("A layout cannot have %d rows", sizes[block]);
    }

    SOA_HOST_DEVICE typename ItsShape::Places places() const {
      typename ItsShape::Places found;
      for (std::size_t block = 0; block != ItsShape::blocks; ++block)
        found.sizes[block] = sizes[block];
      if (start)
        ItsShape::place(start, sizes, found.addresses);
      return found;
    }

    std::byte* start = nullptr;
    size_type sizes[ItsShape::blocks] = {};
  };

  /// Marks the constructors that are ours, so that no user's braces select them.
  struct FromPlaces {};

  /// Reaches what views and rows keep private.
  struct Access {
    template <class View>
    SOA_HOST_DEVICE SOA_INLINE static auto const& placesOf(View const& view) {
      return view.septumPlaces_;
    }
    template <class Row>
    SOA_HOST_DEVICE SOA_INLINE static size_type indexOf(Row const& row) {
      return row.septumIndex_;
    }
  };

  /// The bases of `metadata()`'s results.
  template <class ItsShape, bool isConst>
  struct ViewMetadata {
    static constexpr bool septumIsConst = isConst;

    SOA_HOST_DEVICE SOA_INLINE typename ItsShape::Size size() const { return ItsShape::sizeOf(septumPlaces.sizes); }

    SOA_HOST_DEVICE size_type maxSize() const {
      size_type largest = 0;
      for (size_type const each : septumPlaces.sizes)
        largest = each > largest ? each : largest;
      return largest;
    }

    typename ItsShape::Places septumPlaces;
  };

  template <class Layout>
  struct LayoutMetadata : ViewMetadata<typename Layout::SeptumShape, false> {
    SOA_HOST_DEVICE std::size_t byteSize() const { return Layout::SeptumShape::bytes(this->septumPlaces.sizes); }
    SOA_HOST_DEVICE std::byte* data() const { return static_cast<std::byte*>(this->septumPlaces.addresses[0]); }
    SOA_HOST_DEVICE std::byte* nextByte() const { return data() + byteSize(); }
    SOA_HOST_DEVICE static constexpr std::size_t alignment() { return Layout::alignment; }
    SOA_HOST_DEVICE Layout cloneToNewAddress(std::byte* address) const { return Layout(address, this->size()); }
  };

  /// What `parametersOf_x()` gives.
  template <class T>
  struct Parameters {
    T* addr_;
  };

  template <class Stream, class Layout>
  Stream& print(Stream& out, Layout const& layout) {
    auto const& sizes = layout.septumExtent.sizes;
    out << Layout::septumName() << " of";
    for (size_type const size : sizes)
      out << ' ' << size;
    out << " rows, in " << Layout::SeptumShape::bytes(sizes) << " bytes aligned to " << Layout::alignment << '\n';
    Layout::SeptumShape::print(out, Layout::septumNames, sizes);
    return out;
  }

}  // namespace septum::internal::soa
