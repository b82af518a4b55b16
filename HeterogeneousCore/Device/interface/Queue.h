#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "FWCore/Framework/interface/EventSetup.h"
#include "HeterogeneousCore/Device/interface/Grid.h"
#include "HeterogeneousCore/Device/interface/Ports.h"
#include "HeterogeneousCore/Device/interface/View.h"
#include "HeterogeneousCore/Device/interface/detail/Untyped.h"

namespace septum::internal::offload {
  class Call;
  class UntypedQueue;
}  // namespace septum::internal::offload

namespace septum::device {

  /// One call of a device module, for one event or a batch. What it queues runs in order, after whatever made its
  /// inputs; none of its methods waits. Views and pointers are the device's, for the kernels of this call only.
  class Queue {
  public:
    explicit Queue(internal::offload::Call& call) : call_(call) {}
    Queue(Queue const&) = delete;
    Queue& operator=(Queue const&) = delete;

    unsigned events() const;
    edm::Event event(unsigned index) const;
    edm::EventSetup const& setup() const;

    template <TableRow Row>
    View<Row const> read(Input<Row> const& input) {
      return typed<Row const>(readTable(input.port_));
    }

    /// A `TableView<Row const>` of a table, or else a `T const*`.
    template <class T, class Record>
    auto read(Constants<T, Record> const& constants) {
      T const& data = setup().getData(constants.token_);
      auto const& request = *requestOf(constants.token_);
      if constexpr (internal::IsTable<T>) {
        using Row = typename T::value_type;
        return typed<Row const>(readConstantTable(request, &data, internal::tableLayoutOf<Row>)).table_;
      } else {
        return static_cast<T const*>(readConstantBytes(request, &data, sizeof(T)));
      }
    }

    /// The output, for a kernel to fill. Any view will do as `rows`: each event then has as many as it has there.
    template <TableRow Row>
    View<Row> put(Output<Row> const& output, Rows const& rows) {
      return typed<Row>(putTable(output.port_, rows.partition_));
    }

    /// Puts the rows of `table` for which `keep[row]` is true, in their order.
    template <TableRow Row>
    View<Row> putSelected(Output<Row> const& output, std::type_identity_t<View<Row const>> table, bool const* keep) {
      return typed<Row>(putSelection(output.port_, untyped(table), keep));
    }

    /// Puts the first `counts[event]` rows of each event of `table`, or all if it has fewer.
    template <TableRow Row>
    View<Row> putFirst(Output<Row> const& output, std::type_identity_t<View<Row const>> table, unsigned const* counts) {
      return typed<Row>(putFirstRows(output.port_, untyped(table), counts));
    }

    /// Puts `counts[event]` rows for each event, and has `fill(rows, arguments...)` write them. `counts` is on the
    /// device. The kernel runs after all else that this call queues, once the host has their sum and has made room.
    template <TableRow Row, class... Parameters>
    void putCounted(Output<Row> const& output,
                    unsigned const* counts,
                    void (*fill)(View<Row>, Parameters...),
                    Grid const& grid,
                    std::type_identity_t<Parameters>... arguments) {
      putWhenCounted(output.port_, counts, reinterpret_cast<void const*>(fill), grid,
                     [=](UntypedView const& table, std::function<void(void**)> const& launch) mutable {
                       View<Row> rows = typed<Row>(table);
                       void* addresses[] = {static_cast<void*>(&rows), static_cast<void*>(&arguments)...};
                       launch(addresses);
                     });
    }

    /// The same number of rows for each event.
    Rows rowsPerEvent(std::size_t count);

    /// As many for each event as `countOf(edm::Event const&)` says.
    template <class Function>
      requires std::is_invocable_v<Function&, edm::Event const&>
    Rows rowsPerEvent(Function countOf) {
      std::vector<std::size_t> counts;
      counts.reserve(events());
      batch().forEachEvent([&](edm::Event const& event) { counts.push_back(countOf(event)); });
      return rowsCounted(counts);
    }

    /// A table for this call's kernels alone, uninitialised.
    template <TableRow Row>
    View<Row> scratch(Rows const& rows) {
      return typed<Row>(scratchTable(internal::tableLayoutOf<Row>, rows.partition_));
    }

    /// An array for this call's kernels alone, uninitialised.
    template <PlainData T>
    T* scratch(std::size_t count) {
      return static_cast<T*>(allocate(count, sizeof(T), false));
    }

    /// The same, with every byte 0.
    template <PlainData T>
    T* zeros(std::size_t count) {
      return static_cast<T*>(allocate(count, sizeof(T), true));
    }

    /// A copy of host values, which may change as soon as this returns.
    template <PlainData T>
    T const* upload(T const* values, std::size_t count) {
      return static_cast<T const*>(uploadBytes(values, count, sizeof(T)));
    }

    /// An array of `valueOf(edm::Event const&)` for each event: its number, its random engine, a host product.
    template <class Function, PlainData T = std::decay_t<std::invoke_result_t<Function&, edm::Event const&>>>
    T const* perEvent(Function valueOf) {
      std::vector<char> bytes(events() * sizeof(T));
      char* next = bytes.data();
      batch().forEachEvent([&](edm::Event const& event) {
        T const value = valueOf(event);
        std::memcpy(next, &value, sizeof(T));
        next += sizeof(T);
      });
      return static_cast<T const*>(uploadBytes(bytes.data(), events(), sizeof(T)));
    }

    template <class... Parameters>
    void launch(void (*kernel)(Parameters...), Grid const& grid, std::type_identity_t<Parameters>... arguments) {
      void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
      launchUntyped(reinterpret_cast<void const*>(kernel), grid, addresses);
    }

    /// For `<<<>>>`, and libraries that take a stream. Other events use it too: never wait for it, or keep it.
    operator hipStream_t();

  private:
    friend class internal::offload::UntypedQueue;

    using UntypedView = internal::offload::UntypedView;
    using RowPartition = internal::offload::RowPartition;
    using Port = internal::offload::Port;

    template <class Row>
    static View<Row> typed(UntypedView const& view) {
      return {Rows(view.partition), internal::TableAccess::view<Row>(view.columns, 0, view.partition.capacity)};
    }
    template <class Row>
    static UntypedView untyped(View<Row> const& view) {
      return {internal::TableAccess::rowsOfView(view.table_).columns, view.partition_};
    }

    Batch const& batch() const;
    UntypedView readTable(Port port);
    UntypedView readConstantTable(internal::ConditionRequest const&, void const* table, internal::TableLayout const&);
    void const* readConstantBytes(internal::ConditionRequest const&, void const* data, std::size_t bytes);
    UntypedView putTable(Port port, RowPartition const& partition);
    UntypedView putSelection(Port port, UntypedView const& from, bool const* keep);
    UntypedView putFirstRows(Port port, UntypedView const& from, unsigned const* counts);
    void putWhenCounted(Port port,
                        unsigned const* counts,
                        void const* fill,
                        Grid const& grid,
                        internal::offload::FillArguments arguments);
    Rows rowsCounted(std::vector<std::size_t> const& counts);
    UntypedView scratchTable(internal::TableLayout const& layout, RowPartition const& partition);
    void* allocate(std::size_t count, std::size_t elementSize, bool isZeroed);
    void const* uploadBytes(void const* values, std::size_t count, std::size_t elementSize);
    void launchUntyped(void const* kernel, Grid const& grid, void** arguments);

    internal::offload::Call& call_;
  };

}  // namespace septum::device
