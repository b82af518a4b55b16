#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>  // the lightest header that declares enable_view
#include <type_traits>
#include <utility>

#include "FWCore/Table/interface/HostDevice.h"
#include "FWCore/Table/interface/detail/RowCheck.h"
#include "FWCore/Table/interface/detail/RowIterator.h"
#include "FWCore/Table/interface/detail/RowReference.h"
#include "FWCore/Table/interface/detail/Schema.h"
#include "FWCore/Table/interface/detail/TableDeclaration.h"

/// Declares the struct `Name`, which is one row of a table, and so the columns of `Table<Name>` and `TableView<Name>`:
///
///     SEPTUM_TABLE(Muon, (float, pt), (float, eta), (int, charge));
///
/// A column may be an array, as in `(float[3], position)`. A third item, as in `(bool, isLoose, true)`, is the member's
/// default: its value where a file lacks the column.
#define SEPTUM_TABLE(Name, ...)                                                                                     \
  struct Name {                                                                                                     \
    SEPTUM_DETAIL_EACH_COLUMN(SEPTUM_DETAIL_COLUMN_VALUE, __VA_ARGS__)                                              \
    struct SeptumSchema {                                                                                           \
      using Types =                                                                                                 \
          ::septum::internal::ColumnTypes<void SEPTUM_DETAIL_EACH_COLUMN(SEPTUM_DETAIL_COLUMN_TYPE, __VA_ARGS__)>;  \
      template <template <class> class SeptumField>                                                                 \
      struct Fields {                                                                                               \
        SEPTUM_DETAIL_EACH_COLUMN(SEPTUM_DETAIL_COLUMN_FIELD, __VA_ARGS__)                                          \
      };                                                                                                            \
      static constexpr char const* name = #Name;                                                                    \
      static constexpr ::septum::internal::DeclaredColumn columns[] = {                                             \
          SEPTUM_DETAIL_EACH_COLUMN(SEPTUM_DETAIL_COLUMN_DECLARED, __VA_ARGS__)};                                   \
      template <class To, class From>                                                                               \
      SEPTUM_HOST_DEVICE static void copy(To& to, From const& from){                                                \
          SEPTUM_DETAIL_EACH_COLUMN(SEPTUM_DETAIL_COLUMN_COPY, __VA_ARGS__)} SEPTUM_DETAIL_LIST_TABLE(Name,         \
                                                                                                      #__VA_ARGS__) \
    };                                                                                                              \
  }

namespace septum {

  namespace internal {
    struct TableAccess;
  }

  /// A struct that SEPTUM_TABLE has declared.
  template <class Row>
  concept TableRow = internal::TableSchema<internal::SchemaOf<Row>>;

  template <TableRow Row>
  class Table;

  /// Rows that are stored column by column, somewhere else: a pointer for each column, and a size. Pass it by value,
  /// to host functions and kernels alike. `TableView<Row const>` cannot write.
  template <TableRow Row>
  class TableView {
    using Types = internal::ColumnTypesOf<Row>;
    using Indices = typename Types::Indices;

  public:
    using value_type = std::remove_const_t<Row>;
    /// A pointer for each column, under its name.
    using Columns = internal::ColumnPointers<Row>;

    TableView() = default;

    /// Of arrays that are there already: `TableView<Muon const>({.pt = pt, .eta = eta, .charge = charge}, count)`.
    SEPTUM_HOST_DEVICE TableView(Columns const& columns, std::size_t size) : size_(size) {
      static_assert(sizeof(columns) == sizeof(columns_));
      __builtin_memcpy(static_cast<void*>(columns_), &columns, sizeof(columns_));
    }

    template <class Mutable>
      requires std::is_same_v<Mutable const, Row>
    SEPTUM_HOST_DEVICE TableView(TableView<Mutable> const& other) : size_(other.size_) {
      for (std::size_t column = 0; column != Types::count; ++column)
        columns_[column] = other.columns_[column];
    }

    SEPTUM_HOST_DEVICE std::size_t size() const { return size_; }
    SEPTUM_HOST_DEVICE bool empty() const { return size_ == 0; }

    /// `view[i].pt` is one value, and touches no other column. The whole converts to a `Row`, and can be assigned one.
    SEPTUM_HOST_DEVICE internal::RowReference<Row> const operator[](std::size_t row) const {
      if (internal::checksRows())
        internal::requireIndex(row < size_, "Row", row, internal::SchemaOf<Row>::name, size_);
      return internal::RowReference<Row>(references(row, Types{}, Indices{}));
    }

    SEPTUM_HOST_DEVICE Columns columns() const { return pointers(Types{}, Indices{}); }

    SEPTUM_HOST_DEVICE TableView slice(std::size_t first, std::size_t count) const {
      if (internal::checksRows())
        internal::requireIndex(first <= size_ && count <= size_ - first, "Row",
                               first > size_ ? first : first + (count - 1), internal::SchemaOf<Row>::name, size_);
      TableView part;
      part.point(columns_, first, Types{}, Indices{});
      part.size_ = count;
      return part;
    }

    SEPTUM_HOST_DEVICE internal::RowIterator<TableView> begin() const { return {*this, 0}; }
    SEPTUM_HOST_DEVICE internal::RowIterator<TableView> end() const { return {*this, size_}; }

  private:
    template <TableRow>
    friend class TableView;
    template <TableRow>
    friend class Table;
    friend struct internal::TableAccess;

    template <class... T, std::size_t... column>
    SEPTUM_HOST_DEVICE internal::ColumnReferences<Row> references(std::size_t row,
                                                                  internal::ColumnTypes<void, T...>,
                                                                  std::index_sequence<column...>) const {
      return {static_cast<T*>(columns_[column])[row]...};
    }

    template <class... T, std::size_t... column>
    SEPTUM_HOST_DEVICE Columns pointers(internal::ColumnTypes<void, T...>, std::index_sequence<column...>) const {
      return {static_cast<T*>(columns_[column])...};
    }

    template <class... T, std::size_t... column>
    SEPTUM_HOST_DEVICE void point(void* const* columns,
                                  std::size_t first,
                                  internal::ColumnTypes<void, T...>,
                                  std::index_sequence<column...>) {
      ((columns_[column] = static_cast<T*>(columns[column]) + first), ...);
    }

    void* columns_[Types::count] = {};
    std::size_t size_ = 0;
  };

  /// Rows in host memory, stored column by column: an event product, which is used much like a `std::vector<Row>`.
  template <TableRow Row>
  class Table {
    static_assert(!std::is_const_v<Row>, "Write Table<Row> const");
    using Types = internal::ColumnTypesOf<Row>;

  public:
    using value_type = Row;

    Table() = default;
    /// All values are 0, or their defaults.
    explicit Table(std::size_t size) { resize(size); }
    Table(std::initializer_list<Row> rows) {
      reserve(rows.size());
      for (Row const& row : rows)
        push_back(row);
    }
    /// Copies the rows.
    explicit Table(TableView<Row const> rows) { allocate(rows.size(), rows, Types{}); }

    /// A table that is these columns, with no copy. They must outlive it; a copy of it, or growth, leaves them.
    static Table borrow(TableView<Row> rows) {
      Table table;
      table.rows_ = rows;
      return table;
    }

    Table(Table const& other) : Table(other.view()) {}
    Table(Table&& other) noexcept
        : rows_(std::exchange(other.rows_, {})), capacity_(std::exchange(other.capacity_, 0)) {}
    Table& operator=(Table other) noexcept {
      std::swap(rows_, other.rows_);
      std::swap(capacity_, other.capacity_);
      return *this;
    }
    ~Table() {
      if (capacity_ != 0)
        ::operator delete(rows_.columns_[0]);
    }

    // No kernel has a table. The mark lets host code give one to a template that kernels use too.
    SEPTUM_HOST_DEVICE std::size_t size() const { return rows_.size(); }
    SEPTUM_HOST_DEVICE bool empty() const { return rows_.empty(); }

    SEPTUM_HOST_DEVICE TableView<Row> view() { return rows_; }
    SEPTUM_HOST_DEVICE TableView<Row const> view() const { return rows_; }
    SEPTUM_HOST_DEVICE operator TableView<Row>() { return rows_; }
    SEPTUM_HOST_DEVICE operator TableView<Row const>() const { return rows_; }

    SEPTUM_HOST_DEVICE decltype(auto) operator[](std::size_t row) { return rows_[row]; }
    SEPTUM_HOST_DEVICE decltype(auto) operator[](std::size_t row) const { return view()[row]; }
    SEPTUM_HOST_DEVICE auto columns() { return rows_.columns(); }
    SEPTUM_HOST_DEVICE auto columns() const { return view().columns(); }
    SEPTUM_HOST_DEVICE auto begin() { return rows_.begin(); }
    SEPTUM_HOST_DEVICE auto end() { return rows_.end(); }
    SEPTUM_HOST_DEVICE auto begin() const { return view().begin(); }
    SEPTUM_HOST_DEVICE auto end() const { return view().end(); }

    /// Growth, by this and the next two, moves the columns: earlier views are then void.
    void reserve(std::size_t capacity) {
      if (capacity <= capacity_ || capacity <= size())
        return;
      Table larger;
      larger.allocate(capacity, rows_, Types{});
      *this = std::move(larger);
    }

    void resize(std::size_t newSize) {
      reserve(newSize);
      for (std::size_t row = std::exchange(rows_.size_, newSize); row < newSize; ++row)
        rows_[row] = Row{};
    }

    void push_back(Row const& row) {
      if (size() >= capacity_)
        reserve(2 * size() + 4);
      rows_[rows_.size_++] = row;
    }

    void clear() { rows_.size_ = 0; }

  private:
    friend struct internal::TableAccess;

    /// Gives an empty table one block for all its columns, and the first rows.
    template <class... T>
    void allocate(std::size_t capacity, TableView<Row const> const& first, internal::ColumnTypes<void, T...>) {
      if (capacity == 0)
        return;
      if (capacity > (std::size_t{1} << 56) / sizeof(Row))  // the sums below cannot overflow
        throw std::bad_array_new_length();
      auto const room = [capacity](std::size_t elementSize) { return (capacity * elementSize + 15) / 16 * 16; };
      auto* next = static_cast<char*>(::operator new((room(sizeof(T)) + ...)));
      std::size_t column = 0;
      for (std::size_t const elementSize : {sizeof(T)...}) {
        if (!first.empty())
          std::memcpy(next, first.columns_[column], first.size() * elementSize);
        rows_.columns_[column++] = std::exchange(next, next + room(elementSize));
      }
      rows_.size_ = first.size();
      capacity_ = capacity;
    }

    TableView<Row> rows_;
    std::size_t capacity_ = 0;  // 0 if the columns are borrowed
  };

}  // namespace septum

template <class Row>
inline constexpr bool std::ranges::enable_view<septum::TableView<Row>> = true;
template <class Row>
inline constexpr bool std::ranges::enable_borrowed_range<septum::TableView<Row>> = true;

#include "FWCore/Table/interface/detail/TableLayout.h"  // what makes a table a product that files can store
