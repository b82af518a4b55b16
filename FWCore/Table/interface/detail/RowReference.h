#pragma once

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

    SEPTUM_HOST_DEVICE operator Row() const {
      Row row;
      SchemaOf<Row>::copy(row, *this);
      return row;
    }

    // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): the values are written
    SEPTUM_HOST_DEVICE RowReference const& operator=(Row const& row) const& {
      SchemaOf<Row>::copy(*this, row);
      return *this;
    }

    SEPTUM_HOST_DEVICE RowReference const& operator=(RowReference const& other) const&& {
      return *this = static_cast<Row>(other);
    }
    // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

    void operator=(RowReference const&) const& = delete;  // To keep a row, write its type in place of `auto`.
    void operator=(RowReference&&) const&& = delete;      // To keep a row, write its type in place of `auto`.

    SEPTUM_HOST_DEVICE friend void swap(RowReference left, RowReference right) {
      Row const kept = left;
      left = static_cast<Row>(right);
      right = kept;
    }
  };

  /// Apart, since clang 15 crashes on an assignment operator that has a constraint.
  template <class Row>
  struct RowReference<Row const> : ColumnReferences<Row const> {
    SEPTUM_HOST_DEVICE explicit RowReference(ColumnReferences<Row const> const& fields)
        : ColumnReferences<Row const>(fields) {}
    RowReference(RowReference const&) = default;

    SEPTUM_HOST_DEVICE operator Row() const {
      Row row;
      SchemaOf<Row>::copy(row, *this);
      return row;
    }

    void operator=(Row const&) const = delete;  // This table is read-only.
  };

}  // namespace septum::internal
