#pragma once

#include "HeterogeneousCore/Portable/interface/detail/CollectionBase.h"
#include "HeterogeneousCore/Portable/interface/detail/LayoutAsTable.h"
#include "HeterogeneousCore/Portable/interface/detail/Stored.h"

template <class Layout>
class PortableHostCollection;

namespace septum::internal::portable {

  template <class Layout,
            class = typename Layout::SeptumShape,
            class = std::make_index_sequence<Layout::SeptumShape::itemCount>>
  struct LayoutItems;

  template <class Layout>
  constexpr LayoutItem describeBlock(char const* name) {
    return {LayoutItem::Kind::Block, name, nullptr, 0, LayoutItems<Layout>::all, Layout::SeptumShape::itemCount};
  }

  template <class Item>
  constexpr LayoutItem describeItem(char const* name) {
    using enum LayoutItem::Kind;
    if constexpr (Item::kind == soa::ItemKind::Block)
      return describeBlock<typename Item::Layout>(name);
    else if constexpr (Item::kind == soa::ItemKind::Matrix)
      return {Matrix, name, &structureOf<typename Item::Stored>, Item::coefficients};
    else
      return {Item::kind == soa::ItemKind::Column ? Column : Scalar, name,
              &structureOf<std::remove_cv_t<typename Item::Stored>>};
  }

  template <class Layout, class... Items, std::size_t... item>
  struct LayoutItems<Layout, soa::Shape<void, Items...>, std::index_sequence<item...>> {
    static constexpr LayoutItem all[sizeof...(Items)] = {describeItem<Items>(Layout::septumNames[item])...};
  };

  template <class T, class Layout>
  struct Storage<T, PortableHostCollection<Layout>> {
    using Base = PortableHostCollection<Layout>;
    static constexpr bool isTable = false;

    static LayoutPlaces locate(void const* product) {
      auto const& places = soa::Access::placesOf(static_cast<Base const&>(*static_cast<T const*>(product)).view());
      return {places.sizes, places.addresses};
    }

    static void allocate(void* product, std::int32_t const* sizes) {
      Base& collection = *static_cast<T*>(product);
      collection = Base(::cms::alpakatools::host(), Layout::SeptumShape::sizeOf(sizes));
      collection.zeroInitialise();
    }

    static constexpr LayoutStructure layout{{TypeStructure::Kind::Class, &typeid(LayoutStructure), sizeof(T)},
                                            describeBlock<Layout>(""),
                                            Layout::SeptumShape::blocks,
                                            Layout::alignment,
                                            &locate,
                                            &allocate};
  };

  template <class T, soa::TableShaped Layout>
  struct Storage<T, PortableHostCollection<Layout>> {
    using Base = PortableHostCollection<Layout>;
    using Columns = ColumnLayouts<typename Layout::SeptumRow>;
    static constexpr bool isTable = true;

    static void* make(void* place, std::size_t size) {
      Base owner(::cms::alpakatools::host(), size);
      T* const made = makeEmpty<T>(place);
      static_cast<Base&>(*made) = std::move(owner);
      return made;
    }

    static typename Base::Buffer pack(typename Base::ConstView const& view, void const*) {
      Base whole(view.metadata().size());
      whole.zeroInitialise();
      whole.deepCopy(view);
      return whole.buffer();
    }

    static void const* borrow(void* place, void const* const* columns, std::size_t first, std::size_t size) {
      auto const view = soa::viewOfColumns<Layout>(columns, first, size);
      T* const made = makeEmpty<T>(place);
      Internals::borrow<Base>(*made, view, &pack);
      return made;
    }

    static UntypedRows rows(void const* product) {
      auto const& places = soa::Access::placesOf(static_cast<Base const&>(*static_cast<T const*>(product)).view());
      return {places.addresses, static_cast<std::size_t>(places.sizes[0])};
    }

    static void fillWithZeros(std::size_t column, void* values, std::size_t count) {
      if (count != 0)
        std::memset(values, 0, count * Columns::all[column].elementSize);
    }

    static constexpr TableLayout described{.name = Layout::septumName(),
                                           .columns = Columns::all,
                                           .columnCount = Layout::SeptumShape::itemCount,
                                           .make = &make,
                                           .borrow = &borrow,
                                           .rows = &rows,
                                           .fillWithDefault = &fillWithZeros};
    static TableLayout const& table() { return described; }
  };

}  // namespace septum::internal::portable
