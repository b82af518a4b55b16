#pragma once

// What SEPTUM_TABLE expands to, and the rows that a view hands out.

#include <cstddef>
#include <type_traits>
#include <utility>

// Spelt so that no GPU header is needed. The CPU back end has no use for either.
#if defined(__CUDACC__) || defined(__HIP__)
#define SEPTUM_DETAIL_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define SEPTUM_DETAIL_ANYWHERE
#endif

// Each rescan takes one more column: enough for 256.
#define SEPTUM_DETAIL_SCAN4(...) \
  SEPTUM_DETAIL_SCAN3(SEPTUM_DETAIL_SCAN3(SEPTUM_DETAIL_SCAN3(SEPTUM_DETAIL_SCAN3(__VA_ARGS__))))
#define SEPTUM_DETAIL_SCAN3(...) \
  SEPTUM_DETAIL_SCAN2(SEPTUM_DETAIL_SCAN2(SEPTUM_DETAIL_SCAN2(SEPTUM_DETAIL_SCAN2(__VA_ARGS__))))
#define SEPTUM_DETAIL_SCAN2(...) \
  SEPTUM_DETAIL_SCAN1(SEPTUM_DETAIL_SCAN1(SEPTUM_DETAIL_SCAN1(SEPTUM_DETAIL_SCAN1(__VA_ARGS__))))
#define SEPTUM_DETAIL_SCAN1(...) SEPTUM_DETAIL_SCAN(SEPTUM_DETAIL_SCAN(SEPTUM_DETAIL_SCAN(__VA_ARGS__)))
#define SEPTUM_DETAIL_SCAN(...) __VA_ARGS__
#define SEPTUM_DETAIL_CALL ()
#define SEPTUM_DETAIL_AGAIN() SEPTUM_DETAIL_NEXT_COLUMN
#define SEPTUM_DETAIL_NEXT_COLUMN(action, column, ...) \
  action column __VA_OPT__(SEPTUM_DETAIL_AGAIN SEPTUM_DETAIL_CALL(action, __VA_ARGS__))
#define SEPTUM_DETAIL_EACH_COLUMN(action, ...) SEPTUM_DETAIL_SCAN4(SEPTUM_DETAIL_NEXT_COLUMN(action, __VA_ARGS__))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define SEPTUM_DETAIL_COLUMN_VALUE(type, name, ...)                                                      \
  static_assert(::septum::internal::ColumnElement<type>, "Column '" #name "' must be a number or bool"); \
  type name __VA_OPT__(= __VA_ARGS__);
#define SEPTUM_DETAIL_COLUMN_FIELD(type, name, ...) SeptumField<type> name;
#define SEPTUM_DETAIL_COLUMN_TYPE(type, name, ...) , type
#define SEPTUM_DETAIL_COLUMN_NAME(type, name, ...) #name,
#define SEPTUM_DETAIL_COLUMN_HAS_DEFAULT(type, name, ...) __VA_OPT__(!) false,
#define SEPTUM_DETAIL_COLUMN_COPY(type, name, ...) septumTo.name = septumFrom.name;
// NOLINTEND(bugprone-macro-parentheses)

namespace septum::internal {

  template <class T>
  concept ColumnElement = std::is_arithmetic_v<T> && !std::is_const_v<T> && sizeof(T) <= 8;

  /// The first argument only spares the macro a comma.
  template <class, class... Elements>
  struct ColumnTypes {
    static constexpr std::size_t count = sizeof...(Elements);
    using Indices = std::index_sequence_for<Elements...>;
  };

  /// What the columns of `Row` are reached through: constant if `Row` is.
  template <class Row>
  struct ColumnAccess {
    template <class T>
    using Element = std::conditional_t<std::is_const_v<Row>, T const, T>;
    template <class T>
    using Reference = Element<T>&;
    template <class T>
    using Pointer = Element<T>*;
  };

  template <class Row>
  using ColumnPointers = typename Row::template SeptumFields<ColumnAccess<Row>::template Pointer>;
  template <class Row>
  using ColumnReferences = typename Row::template SeptumFields<ColumnAccess<Row>::template Reference>;

  /// A reference to each value of a row, under the column's name. Assignment writes the values.
  template <class Row>
  struct RowReference : ColumnReferences<Row> {
    using SeptumRow = std::remove_const_t<Row>;

    SEPTUM_DETAIL_ANYWHERE explicit RowReference(ColumnReferences<Row> const& fields) : ColumnReferences<Row>(fields) {}
    RowReference(RowReference const&) = default;

    SEPTUM_DETAIL_ANYWHERE operator SeptumRow() const {
      SeptumRow row;
      Row::septumCopy(row, *this);
      return row;
    }

    SEPTUM_DETAIL_ANYWHERE RowReference& operator=(SeptumRow const& row) {
      static_assert(!std::is_const_v<Row>, "This table is read-only");
      Row::septumCopy(*this, row);
      return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): goes through a copy of the values
    SEPTUM_DETAIL_ANYWHERE RowReference& operator=(RowReference const& other) {
      *this = static_cast<SeptumRow>(other);
      return *this;
    }
  };

  /// Enough for a range-based `for`.
  template <class View>
  struct RowIterator {
    View view;
    std::size_t row;

    SEPTUM_DETAIL_ANYWHERE auto operator*() const { return view[row]; }
    SEPTUM_DETAIL_ANYWHERE RowIterator& operator++() {
      ++row;
      return *this;
    }
    SEPTUM_DETAIL_ANYWHERE bool operator==(RowIterator const& other) const { return row == other.row; }
  };

}  // namespace septum::internal
