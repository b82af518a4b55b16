#pragma once

// A layout whose items are all columns of numbers has the schema of a table.

#include <array>

#include "FWCore/Table/interface/Table.h"
#include "HeterogeneousCore/SoA/interface/Layout.h"

namespace edm {
  template <class T, std::size_t N>
  struct StdArray;
}

namespace septum::internal::soa {

  /// What a table's column has for a value of this type: the same bytes.
  template <class T>
  struct InTable : std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>> {};
  template <class T, std::size_t N>
    requires(N != 0)
  struct InTable<std::array<T, N>> : std::type_identity<typename InTable<T>::type[N]> {};
  template <class T, std::size_t N>
  struct InTable<::edm::StdArray<T, N>> : InTable<std::array<T, N>> {};

  template <class Item>
  struct TableValue {
    using Type = void;
  };
  template <class T, std::size_t alignment>
  struct TableValue<Column<T, alignment>> {
    using Type = typename InTable<T>::type;
  };

  template <class Shape>
  struct TableColumns;
  template <class... Items>
  struct TableColumns<Shape<void, Items...>> {
    static constexpr bool areAll = (... && ColumnElement<typename TableValue<Items>::Type>);
    using Types = ColumnTypes<void, typename TableValue<Items>::Type...>;
  };

  template <class Layout>
  concept TableShaped = TableColumns<typename Layout::SeptumShape>::areAll;

  template <class L>
  struct TableSchemaOf {
    using Layout = L;
    using Types = typename TableColumns<typename Layout::SeptumShape>::Types;
    template <template <class> class Field>
    using Fields = typename Layout::template SeptumFields<Field>;

    static constexpr char const* name = Layout::septumName();
    static constexpr auto columns = [] {
      std::array<DeclaredColumn, Types::count> all{};
      for (std::size_t column = 0; column != Types::count; ++column)
        all[column] = {Layout::septumNames[column], false};
      return all;
    }();

    struct CopyElement {
      template <class T>
      SEPTUM_HOST_DEVICE void operator()(T& to, T const& from) const {
        copyElement(to, from);
      }
    };
    template <class To, class From>
    SEPTUM_HOST_DEVICE static void copy(To& to, From const& from) {
      Layout::septumPairUp(to, from, CopyElement());
    }
  };

  template <class Layout>
  struct TableRowOf {
    static_assert(TableShaped<Layout>,
                  "A layout is a table only if each item is a SOA_COLUMN of numbers, bools, enums or arrays of those");
    using Type = typename Layout::SeptumRow;
  };

  /// Rows of columns that lie anywhere, from row `first` on.
  template <TableShaped Layout>
  typename Layout::View viewOfColumns(void const* const* columns, std::size_t first, std::size_t size) {
    if (size > INT32_MAX)
      throw std::runtime_error("A layout has at most 2147483647 rows");
    typename Layout::SeptumShape::Places places;
    places.sizes[0] = static_cast<size_type>(size);
    for (std::size_t index = 0; index != Layout::SeptumShape::itemCount; ++index)
      places.addresses[index] = const_cast<char*>(static_cast<char const*>(columns[index])) +
                                first * ColumnLayouts<typename Layout::SeptumRow>::all[index].elementSize;
    return {FromPlaces(), places};
  }

}  // namespace septum::internal::soa
