#pragma once

#include <type_traits>

#include "FWCore/Table/interface/HostDevice.h"
#include "FWCore/Table/interface/detail/Schema.h"

namespace septum::internal {

  /// A reference to each value of a row, under the column's name. Assignment writes the values.
  ///
  /// `auto kept = table[0]` copies only the references. Code that takes it for a copy of the row, such as `std::swap`
  /// and some of libstdc++'s range algorithms, would spoil the table, so it must not compile: it assigns a reference to
  /// a variable, or moves from one. To tell those from `table[i] = table[j]`, views hand out const temporaries.
  template <class Row>
  struct RowReference : ColumnReferences<Row> {
    SEPTUM_HOST_DEVICE explicit RowReference(ColumnReferences<Row> const& fields) : ColumnReferences<Row>(fields) {}
    RowReference(RowReference const&) = default;

    SEPTUM_HOST_DEVICE operator std::remove_const_t<Row>() const {
      std::remove_const_t<Row> row;
      SchemaOf<Row>::copy(row, *this);
      return row;
    }

    // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): the values are written
    SEPTUM_HOST_DEVICE RowReference const& operator=(Row const& row) const&
      requires(!std::is_const_v<Row>)
    {
      SchemaOf<Row>::copy(*this, row);
      return *this;
    }

    SEPTUM_HOST_DEVICE RowReference const& operator=(RowReference const& other) const&&
      requires(!std::is_const_v<Row>)
    {
      return *this = static_cast<Row>(other);
    }
    // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

    void operator=(RowReference const&) const& = delete;  // To keep a row, write its type in place of `auto`.
    void operator=(RowReference&&) const&& = delete;      // To keep a row, write its type in place of `auto`.

    SEPTUM_HOST_DEVICE friend void swap(RowReference left, RowReference right)
      requires(!std::is_const_v<Row>)
    {
      Row const kept = left;
      left = static_cast<Row>(right);
      right = kept;
    }
  };

}  // namespace septum::internal
