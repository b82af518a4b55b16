#pragma once

// Tables for code that does not know their type: files, and copies to and from devices.

#include <cstddef>
#include <new>
#include <type_traits>

#include "FWCore/Table/interface/Table.h"

namespace septum::internal {

  struct ColumnLayout {
    enum class Kind : char { Bool, Signed, Unsigned, Floating };

    char const* name;
    Kind kind;
    std::size_t numberSize;
    /// 0 unless the column holds an array for each row.
    std::size_t arrayLength;
    /// The bytes of one row.
    std::size_t elementSize;
    bool hasDefault;

    bool isArray() const { return arrayLength != 0; }
    std::size_t numbersInRow() const { return isArray() ? arrayLength : 1; }
  };

  /// The columns of one table. The array of pointers is the table's own.
  struct UntypedRows {
    void* const* columns;
    std::size_t size;
  };

  /// `make` and `borrow` construct a `Table<Row>` at `place`, or on the heap if that is null, and return its address.
  struct TableLayout {
    /// As written in SEPTUM_TABLE, without a namespace.
    char const* name;
    ColumnLayout const* columns;
    std::size_t columnCount;
    /// A table that owns `size` rows, whose values are still to be written.
    void* (*make)(void* place, std::size_t size);
    /// A read-only table that is `size` rows of these columns, from row `first` on.
    void const* (*borrow)(void* place, void const* const* columns, std::size_t first, std::size_t size);
    UntypedRows (*rows)(void const* table);
    /// Writes a column's default, or else 0, so many times.
    void (*fillWithDefault)(std::size_t column, void* values, std::size_t count);

    ColumnLayout const* begin() const { return columns; }
    ColumnLayout const* end() const { return columns + columnCount; }
  };

  struct TableAccess {
    /// Only a caller that owns the columns may write through the result.
    template <class Row>
    static TableView<Row> view(void const* const* columns, std::size_t first, std::size_t size) {
      using Types = ColumnTypesOf<Row>;
      TableView<Row const> const whole(pointers<Row const>(columns, Types{}, typename Types::Indices{}), first + size);
      TableView<Row> view;
      view.point(whole.columns_, first, Types{}, typename Types::Indices{});
      view.size_ = size;
      return view;
    }

    template <class Row>
    static UntypedRows rowsOfView(TableView<Row> const& view) {
      return {view.columns_, view.size_};
    }

    template <class Row>
    static UntypedRows rows(void const* table) {
      return rowsOfView(static_cast<Table<Row> const*>(table)->rows_);
    }

    template <class Row>
    static void* make(void* place, std::size_t size) {
      Table<Row> table;
      table.reserve(size);
      table.rows_.size_ = size;
      return place ? new (place) Table<Row>(std::move(table)) : new Table<Row>(std::move(table));
    }

    template <class Row>
    static void const* borrow(void* place, void const* const* columns, std::size_t first, std::size_t size) {
      auto* const table = place ? new (place) Table<Row> : new Table<Row>;
      table->rows_ = view<Row>(columns, first, size);
      return table;
    }

  private:
    template <class Row, class... T, std::size_t... column>
    static ColumnPointers<Row> pointers(void const* const* columns,
                                        ColumnTypes<void, T...>,
                                        std::index_sequence<column...>) {
      return {static_cast<T const*>(columns[column])...};
    }
  };

  template <class T>
  inline constexpr ColumnLayout::Kind columnKind = std::is_same_v<T, bool>       ? ColumnLayout::Kind::Bool
                                                   : std::is_floating_point_v<T> ? ColumnLayout::Kind::Floating
                                                   : std::is_signed_v<T>         ? ColumnLayout::Kind::Signed
                                                                                 : ColumnLayout::Kind::Unsigned;

  template <class Row, class = ColumnTypesOf<Row>, class = typename ColumnTypesOf<Row>::Indices>
  struct ColumnLayouts;

  template <class Row, class... T, std::size_t... column>
  struct ColumnLayouts<Row, ColumnTypes<void, T...>, std::index_sequence<column...>> {
    static constexpr ColumnLayout all[] = {{.name = SchemaOf<Row>::columns[column].name,
                                            .kind = columnKind<std::remove_extent_t<T>>,
                                            .numberSize = sizeof(std::remove_extent_t<T>),
                                            .arrayLength = std::extent_v<T>,
                                            .elementSize = sizeof(T),
                                            .hasDefault = SchemaOf<Row>::columns[column].hasDefault}...};

    static void fillWithDefault(std::size_t wanted, void* values, std::size_t count) {
      Table<Row> const oneRow(1);
      void const* const value = TableAccess::rows<Row>(&oneRow).columns[wanted];
      std::size_t const size = all[wanted].elementSize;
      for (std::size_t index = 0; index != count; ++index)
        std::memcpy(static_cast<char*>(values) + index * size, value, size);
    }
  };

  template <TableRow Row>
  inline constexpr TableLayout tableLayoutOf{.name = SchemaOf<Row>::name,
                                             .columns = ColumnLayouts<Row>::all,
                                             .columnCount = ColumnTypesOf<Row>::count,
                                             .make = &TableAccess::make<Row>,
                                             .borrow = &TableAccess::borrow<Row>,
                                             .rows = &TableAccess::rows<Row>,
                                             .fillWithDefault = &ColumnLayouts<Row>::fillWithDefault};

  /// The framework's TypeStructure declares it too, and stores as a table whatever type has one.
  template <class T>
  struct TableTraits;

  template <class Row>
  struct TableTraits<Table<Row>> {
    static TableLayout const& layout() { return tableLayoutOf<Row>; }
  };

  template <class T>
  concept IsTable = std::is_same_v<T, Table<typename T::value_type>>;

}  // namespace septum::internal
