#pragma once

#include <cstddef>
#include <utility>

#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal::offload {

  /// Says how many of the host tables, from the first on, continue each other in every column, as the events of a
  /// file's chunk do; at least one. It writes their sizes. It knows the row type, since it runs for every event.
  using CountAdjacent = std::size_t (*)(void const* const* tables, std::size_t count, std::size_t* sizes);

  template <class... T, std::size_t... column>
  bool beginsAtRow(UntypedRows table, UntypedRows whole, ColumnTypes<void, T...>, std::index_sequence<column...>) {
    return ((table.columns[column] == static_cast<T const*>(whole.columns[column]) + whole.size) && ...);
  }

  template <class Row>
  std::size_t countAdjacent(void const* const* tables, std::size_t count, std::size_t* sizes) {
    using Types = ColumnTypesOf<Row>;
    UntypedRows whole = TableAccess::rows<Row>(tables[0]);
    sizes[0] = whole.size;
    for (std::size_t index = 1; index < count; ++index) {
      UntypedRows const table = TableAccess::rows<Row>(tables[index]);
      if (!beginsAtRow(table, whole, Types{}, typename Types::Indices{}) && table.size != 0)
        return index;
      whole.size += sizes[index] = table.size;
    }
    return count;
  }

}  // namespace septum::internal::offload
