#pragma once

#include <deque>
#include <vector>

#include "FWCore/Columns/interface/Column.h"
#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  /// False if each entry is one row.
  inline bool hasListsOfRows(Column const& column, ColumnLayout const& member) {
    return column.type().depth > unsigned{member.isArray()};
  }

  /// The columns of a table in one chunk, where some have null entries. Each of those gets as many values as the entry
  /// has rows in the other columns, all of them the member's default.
  class CompletedTable {
  public:
    /// Takes a column for each member. They must outlive it.
    CompletedTable(TableLayout const& layout, std::vector<Column const*> const& columns);

    std::vector<Column const*> const& columns() const { return columns_; }
    /// Null for an entry that has no table: it lacks a member that has no default, or every member.
    Column const& absences() const { return absences_; }

  private:
    std::vector<Column const*> columns_;
    std::deque<Column> copies_;
    Column absences_{{Number::Bool}};
  };

}  // namespace septum::internal
