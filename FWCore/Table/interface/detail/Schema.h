#pragma once

// What SEPTUM_TABLE expands to.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "FWCore/Table/interface/HostDevice.h"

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
#define SEPTUM_DETAIL_COLUMN_VALUE(type, name, ...)                                                    \
  static_assert(::septum::internal::ColumnElement<type>,                                               \
                "Column '" #name "' must be a number, a bool, or an array of one dimension of those"); \
  ::std::type_identity_t<type> name __VA_OPT__(= __VA_ARGS__);
#define SEPTUM_DETAIL_COLUMN_FIELD(type, name, ...) SeptumField<type> name;
#define SEPTUM_DETAIL_COLUMN_TYPE(type, name, ...) , type
#define SEPTUM_DETAIL_COLUMN_DECLARED(type, name, ...) {#name, __VA_OPT__(!) false},
#define SEPTUM_DETAIL_COLUMN_COPY(type, name, ...) ::septum::internal::copyElement(to.name, from.name);
// NOLINTEND(bugprone-macro-parentheses)

namespace septum::internal {

  template <class T>
  concept ColumnNumber = std::is_arithmetic_v<T> && !std::is_const_v<T> && sizeof(T) <= 8;

  /// What a column holds for each row.
  template <class T>
  concept ColumnElement = ColumnNumber<T> || (std::is_bounded_array_v<T> && ColumnNumber<std::remove_extent_t<T>>);

  template <class T>
  SEPTUM_HOST_DEVICE void copyElement(T& to, T const& from) {
    if constexpr (std::is_array_v<T>) {
      for (std::size_t index = 0; index != std::extent_v<T>; ++index)
        to[index] = from[index];
    } else {
      to = from;
    }
  }

  struct DeclaredColumn {
    char const* name;
    bool hasDefault;
  };

  /// The first argument only spares the macro a comma.
  template <class, class... Elements>
  struct ColumnTypes {
    static constexpr std::size_t count = sizeof...(Elements);
    using Indices = std::index_sequence_for<Elements...>;
  };

  /// All that a row knows of its own columns. It also has `Fields<F>`, a struct with an `F<T>` under each column's
  /// name, and `copy(to, from)`, which copies between any two such structs.
  template <class Schema>
  concept TableSchema = requires {
    Schema::Types::count;
    Schema::name;
    DeclaredColumn{Schema::columns[0]};
  };

  template <class Row>
  using SchemaOf = typename Row::SeptumSchema;
  template <class Row>
  using ColumnTypesOf = typename SchemaOf<Row>::Types;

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
  using ColumnPointers = typename SchemaOf<Row>::template Fields<ColumnAccess<Row>::template Pointer>;
  template <class Row>
  using ColumnReferences = typename SchemaOf<Row>::template Fields<ColumnAccess<Row>::template Reference>;

}  // namespace septum::internal
