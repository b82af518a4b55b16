#include "HeterogeneousCore/Device/interface/detail/UntypedQueue.h"

#include "HeterogeneousCore/Device/src/Call.h"

namespace septum::internal::offload {

  namespace {
    std::vector<void*> writableColumns(DeviceTable const& table) {
      std::vector<void*> columns(table.columns.size());
      for (std::size_t column = 0; column < columns.size(); ++column)
        columns[column] = table.writable(column);
      return columns;
    }
  }  // namespace

  void keepToOneStream(DeviceModule& module) {
    wiringOf(module).onlyStream = declarationsOf(module).description().id();
  }

  void standInFor(DeviceModule& module, Port input, void const* table) {
    Wiring::InputPort& port = wiringOf(module).inputs[input.index];
    port.standIn = table;
    // Other modules must not take it for the product.
    port.sharesUpload = false;
  }

  DeviceStream& UntypedQueue::stream() const { return queue_.call_.work().stream; }

  std::vector<void*> UntypedQueue::put(Port output, RowPartition const& partition) {
    queue_.putTable(output, partition);
    return writableColumns(*queue_.call_.launched_->outputs[output.index]);
  }

  std::vector<void*> UntypedQueue::scratch(TableLayout const& layout, RowPartition const& partition) {
    return writableColumns(queue_.call_.work().allocateTable(layout, partition, Lifetime::Call));
  }

  RowPartition UntypedQueue::oneRowEach() const { return QueuedWork::evenPartition(queue_.events(), 1); }

  RowPartition UntypedQueue::partitionBy(unsigned const* counts) { return queue_.call_.launched_->partitionBy(counts); }

  RowPartition UntypedQueue::exact(RowPartition const& partition) {
    if (partition.isExact)
      return partition;
    auto const* const offsets =
        static_cast<unsigned const*>(download(partition.offsets, (partition.events + 1) * sizeof(unsigned)));
    QueuedWork& work = queue_.call_.work();
    work.wait();
    RowPartition known = work.partitionOf(
        partition.events, [=](unsigned event) -> std::size_t { return offsets[event + 1] - offsets[event]; });
    known.offsets = known.limits ? partition.offsets : nullptr;
    return known;
  }

  void const* UntypedQueue::download(void const* data, std::size_t bytes) {
    return queue_.call_.transfer_.downloadBytes(queue_.call_.work(), data, bytes);
  }

}  // namespace septum::internal::offload
