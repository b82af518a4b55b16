#include "HeterogeneousCore/Device/src/QueuedWork.h"

#include <algorithm>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  std::size_t DeviceTable::bytes() const {
    std::size_t sum = 0;
    for (ColumnLayout const& column : *layout)
      sum += padded(column.elementSize * partition.capacity);
    return sum;
  }

  std::vector<void const*> DeviceTable::columnsAt(void const* start) const {
    std::vector<void const*> places;
    places.reserve(layout->columnCount);
    auto const* next = static_cast<char const*>(start);
    for (ColumnLayout const& column : *layout)
      places.push_back(std::exchange(next, next + padded(column.elementSize * partition.capacity)));
    return places;
  }

  void DeviceTable::placeAt(void* start) {
    memory = static_cast<char*>(start);
    columns = columnsAt(start);
  }

  RowPartition DeviceTable::knownPartition() const {
    RowPartition known = partition;
    if (partition.isExact)
      known.capacity = partition.limit(partition.events);
    return known;
  }

  bool isWholeTable(std::vector<EventSlice> const& slices) {
    DeviceTable const* const table = slices.front().table;
    unsigned next = 0;
    return table->partition.events == slices.size() &&
           std::ranges::all_of(slices, [&](EventSlice slice) { return slice.table == table && slice.event == next++; });
  }

  QueuedWork::~QueuedWork() {
    Ticket const lastUse = isClosed_ ? ticket_ : stream.nextTicket();
    for (Owned const& owned : blocks_)
      owned.allocator->giveBack(owned.block, stream, lastUse);
  }

  void* QueuedWork::allocate(std::size_t bytes, Lifetime lifetime, Memory where) {
    Allocator& allocator = where == Memory::device ? devices.memoryOf(stream.device) : devices.pinnedMemory();
    // First, so that no block is lost if this fails.
    if (blocks_.size() == blocks_.capacity())
      blocks_.reserve(2 * blocks_.size() + 8);
    blocks_.push_back({&allocator, allocator.take(bytes, stream), lifetime});
    bytesUsed += where == Memory::device ? bytes : 0;
    return blocks_.back().block.data;
  }

  DeviceTable& QueuedWork::addTable(TableLayout const& layout, RowPartition const& partition) {
    return tables_.emplace_front(DeviceTable{&layout, this, partition});
  }

  DeviceTable& QueuedWork::allocateTable(TableLayout const& layout,
                                         RowPartition const& partition,
                                         Lifetime lifetime,
                                         Memory where) {
    DeviceTable& table = addTable(layout, partition);
    table.placeAt(allocate(table.bytes(), lifetime, where));
    return table;
  }

  unsigned* QueuedWork::allocateOffsets(unsigned events, Memory where) {
    return static_cast<unsigned*>(allocate((events + 1) * sizeof(unsigned), Lifetime::Events, where));
  }

  unsigned* QueuedWork::addLimits(std::size_t events) {
    unsigned* const limits = limits_.emplace_front(std::make_unique_for_overwrite<unsigned[]>(events + 1)).get();
    limits[0] = 0;
    return limits;
  }

  RowPartition QueuedWork::partitionOf(std::span<TableStretch const> stretches) {
    std::size_t events = 0, rows = 0;
    for (auto const& [columns, offsets, count] : stretches) {
      events += count;
      rows += offsets[count] - offsets[0];
    }
    if (rows > mostRows)
      refuseRows();
    unsigned* const limits = addLimits(events);
    unsigned* next = limits;
    for (auto const& [columns, offsets, count] : stretches) {
      unsigned const shift = *next - offsets[0];
      next = std::transform(offsets + 1, offsets + count + 1, next + 1, [=](unsigned end) { return end + shift; }) - 1;
    }
    auto const size = static_cast<unsigned>(events);
    unsigned differences = 0;
    for (std::size_t event = 0; event != events; ++event)
      differences |= (limits[event + 1] - limits[event]) ^ limits[1];
    if (differences == 0)
      return evenPartition(size, limits[1]);
    return {.limits = limits, .events = size, .capacity = limits[events]};
  }

  RowPartition QueuedWork::evenPartition(unsigned events, std::size_t stride) {
    if (stride > mostRows / events)
      refuseRows();
    auto const rows = static_cast<unsigned>(stride);
    return {.events = events, .stride = rows, .capacity = rows * events};
  }

  RowPartition QueuedWork::boundedPartition(unsigned events, std::size_t total, unsigned largest) {
    if (total > mostRows)
      refuseRows();
    return {.events = events, .stride = largest, .capacity = static_cast<unsigned>(total), .isExact = false};
  }

  void QueuedWork::refuseRows() {
    throw cms::Exception("TooManyRows") << "A table on a device may have at most " << mostRows
                                        << " rows, for all events of a call together. Use a smaller batchSize.";
  }

  QueuedWork& QueuedWork::addHelper(DeviceStream& otherStream) {
    return *helpers_.emplace_back(std::make_unique<QueuedWork>(devices, otherStream));
  }

  void QueuedWork::close(Ticket lastTicket) {
    ticket_ = lastTicket;
    isClosed_ = true;
    for (Owned const& owned : blocks_)
      if (owned.lifetime == Lifetime::Call)
        owned.allocator->giveBack(owned.block, stream, ticket_);
    std::erase_if(blocks_, [](Owned const& owned) { return owned.lifetime == Lifetime::Call; });
  }

  void QueuedWork::markAndClose() {
    if (devices.settings.isSynchronous)
      wait();
    close(devices.settings.isSynchronous ? 0 : stream.mark());
  }

  void QueuedWork::wait() const { hipCheck(hipStreamSynchronize(stream.handle)); }

}  // namespace septum::internal::offload
