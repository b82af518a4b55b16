#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Column.h"

// What every format stores: fields made of records and lists, held in memory as one Column for each leaf.
namespace septum::internal {

  struct Leaf {
    /// From the field down to the numbers or strings: `jets[].hits[]` is the member `hits`, a list, of a list of
    /// records.
    std::string path;
    ColumnType type;

    /// The top-level field that it lies in.
    std::string field() const { return path.substr(0, path.find_first_of(".[")); }
  };
  using Leaves = std::vector<Leaf>;

  /// What readers call the leaf: `jets.hits`.
  std::string columnNameOf(std::string path);

  /// With `_` for each character that a format or a path would take amiss.
  std::string plainName(std::string name);

  /// A column for each leaf, all with the same number of entries.
  using Rows = std::vector<Column>;

  Rows emptyRows(Leaves const& leaves);
  std::vector<Column const*> addressesOf(Rows const& rows);
  std::size_t bytesOf(Column const& column);
  std::size_t bytesOf(Rows const& rows);

  /// Consecutive rows.
  struct Stretch {
    Rows const* rows;
    Column::Offset first, end;
  };

  void appendStretches(Rows& target, std::span<Stretch const> stretches);

  /// Adds an entry that is 0 or empty.
  void appendNothing(Column& column);

  /// Adds an entry that stands for an absent value: false, 0, NaN or an empty string, or a list of so many of those.
  /// Returns its size in bytes.
  std::size_t appendFiller(Column& column, std::size_t listSize = 0);

  bool haveSameEntry(Column const& left, std::size_t leftEntry, Column const& right, std::size_t rightEntry);

  template <class T>
  void appendNumber(Column& column, T value) {
    __builtin_memcpy(column.addNumbers(1), &value, sizeof(T));
  }

  /// Returns their size in bytes.
  inline std::size_t appendNumbers(Column& column, void const* numbers, std::size_t count, std::size_t numberSize) {
    std::copy_n(static_cast<std::byte const*>(numbers), count * numberSize, column.addNumbers(count));
    return count * numberSize;
  }

  /// The leaves, put together again.
  struct Field {
    enum class Kind : char { Number, Text, List, Record };

    std::string name;
    Kind kind = Kind::Record;
    /// The first leaf in it, and the level of that leaf's column that holds its offsets or numbers.
    std::size_t leaf = 0;
    unsigned level = 0;
    /// A list has one.
    std::vector<Field> children = {};
  };

  /// A record of the top-level fields.
  Field fieldsOf(Leaves const& leaves);

}  // namespace septum::internal
