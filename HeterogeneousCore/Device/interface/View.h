#pragma once

#include <cstddef>
#include <type_traits>

#include <hip/hip_runtime.h>

#include "FWCore/Table/interface/Table.h"
#include "HeterogeneousCore/Device/interface/detail/RowPartition.h"

namespace septum::device {

  class Queue;

  /// How a table's rows are divided among the events of a call: those of event 0 come first, then those of event 1.
  /// A kernel may have decided the numbers, so the host knows only a bound.
  class Rows {
  public:
    explicit Rows(internal::offload::RowPartition const& partition) : partition_(partition) {}

    __host__ __device__ unsigned events() const { return partition_.events; }
    /// At least `size()`.
    __host__ __device__ unsigned capacity() const { return partition_.capacity; }

    /// The rows of all events.
    __device__ unsigned size() const { return partition_.isExact ? capacity() : uncheckedOffset(events()); }
    __device__ unsigned size(unsigned event) const {
      if (internal::checksRows())
        internal::requireIndex(event < events(), "Event", event, nullptr, events());
      return uncheckedOffset(event + 1) - uncheckedOffset(event);
    }

    /// The first row of an event. `offset(events())` is `size()`.
    __device__ unsigned offset(unsigned event) const {
      if (internal::checksRows())
        internal::requireIndex(event <= events(), "Event", event, nullptr, events());
      return uncheckedOffset(event);
    }

    /// The event that a row belongs to.
    __device__ unsigned eventOf(unsigned row) const {
      if (internal::checksRows())
        internal::requireIndex(row < size(), "Row", row, nullptr, size());
      if (!partition_.offsets)
        return row / partition_.stride;
      return internal::offload::countBelow(partition_.offsets + 1, events(), row + 1);
    }

  private:
    friend class Queue;

    internal::offload::RowPartition partition_;

  protected:
    __device__ unsigned uncheckedOffset(unsigned event) const {
      return partition_.offsets ? partition_.offsets[event] : event * partition_.stride;
    }
  };

  /// A table on the device, for all events of a call. Kernels take it by value. `View<Row const>` cannot write.
  template <TableRow Row>
  class View : public Rows {
  public:
    View(Rows const& rows, TableView<Row> const& table) : Rows(rows), table_(table) {}

    template <class Mutable>
      requires std::is_same_v<Mutable const, Row>
    __host__ __device__ View(View<Mutable> const& other) : Rows(other), table_(other.table_) {}

    __device__ decltype(auto) operator[](std::size_t row) const {
      if (internal::checksRows())
        internal::requireIndex(row < size(), "Row", row, internal::SchemaOf<Row>::name, size());
      return table_[row];
    }
    /// A device pointer for each column, under its name.
    __host__ __device__ auto columns() const { return table_.columns(); }

    /// The rows of one event, as host modules see them.
    __device__ TableView<Row> event(unsigned index) const {
      unsigned const rows = size(index);
      return table_.slice(uncheckedOffset(index), rows);
    }
    __device__ TableView<Row> all() const { return table_.slice(0, size()); }

    // For kernels only. They are marked for the host too, or nvcc would not let std::ranges even look at them.
    __host__ __device__ internal::RowIterator<TableView<Row>> begin() const { return all().begin(); }
    __host__ __device__ internal::RowIterator<TableView<Row>> end() const { return all().end(); }

  private:
    template <TableRow>
    friend class View;
    friend class Queue;

    /// Its size is the capacity.
    TableView<Row> table_;
  };

}  // namespace septum::device

// For nvcc, std::ranges must find the size from the iterators.
template <class Row>
inline constexpr bool std::ranges::disable_sized_range<septum::device::View<Row>> = true;
template <class Row>
inline constexpr bool std::ranges::enable_view<septum::device::View<Row>> = true;
template <class Row>
inline constexpr bool std::ranges::enable_borrowed_range<septum::device::View<Row>> = true;
