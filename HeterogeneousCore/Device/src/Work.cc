#include "HeterogeneousCore/Device/src/Work.h"

#include <algorithm>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  std::size_t DeviceTable::bytes() const {
    std::size_t sum = 0;
    for (ColumnLayout const& column : *layout)
      sum += padded(column.elementSize * shape.capacity);
    return sum;
  }

  std::vector<void*> DeviceTable::columnsAt(void* start) const {
    std::vector<void*> places;
    places.reserve(layout->columnCount);
    auto* next = static_cast<char*>(start);
    for (ColumnLayout const& column : *layout)
      places.push_back(std::exchange(next, next + padded(column.elementSize * shape.capacity)));
    return places;
  }

  Shape DeviceTable::knownShape() const {
    Shape known = shape;
    known.capacity = shape.limit(shape.events);
    return known;
  }

  Work::~Work() {
    Ticket const lastUse = isClosed_ ? ticket_ : lane.nextTicket();
    for (Owned const& owned : blocks_)
      owned.allocator->giveBack(owned.block, lane, lastUse);
  }

  void* Work::allocate(std::size_t bytes, Life life, Memory where) {
    Allocator& allocator = where == Memory::device ? devices.memoryOf(lane.device) : devices.pinnedMemory();
    // First, so that no block is lost if this fails.
    if (blocks_.size() == blocks_.capacity())
      blocks_.reserve(2 * blocks_.size() + 8);
    blocks_.push_back({&allocator, allocator.take(bytes, lane), life});
    bytesUsed += where == Memory::device ? bytes : 0;
    return blocks_.back().block.data;
  }

  DeviceTable& Work::addTable(TableLayout const& layout, Shape const& shape) {
    return tables_.emplace_front(DeviceTable{&layout, this, shape});
  }

  DeviceTable& Work::allocateTable(TableLayout const& layout, Shape const& shape, Life life, Memory where) {
    DeviceTable& table = addTable(layout, shape);
    table.columns = table.columnsAt(allocate(table.bytes(), life, where));
    return table;
  }

  unsigned* Work::allocateOffsets(unsigned events, Memory where) {
    return static_cast<unsigned*>(allocate((events + 1) * sizeof(unsigned), Life::Events, where));
  }

  Shape Work::shapeOf(std::span<TableStretch const> stretches) {
    std::size_t events = 0, rows = 0;
    for (auto const& [columns, offsets, count] : stretches) {
      events += count;
      rows += offsets[count] - offsets[0];
    }
    if (rows > mostRows)
      refuseRows();
    unsigned* const limits = limits_.emplace_front(events + 1).data();
    unsigned* next = limits;
    for (auto const& [columns, offsets, count] : stretches) {
      unsigned const shift = *next - offsets[0];
      next = std::transform(offsets + 1, offsets + count + 1, next + 1, [=](unsigned end) { return end + shift; }) - 1;
    }
    auto const size = static_cast<unsigned>(events);
    auto const differs = [stride = limits[1]](unsigned begin, unsigned end) { return end - begin != stride; };
    if (std::adjacent_find(limits, next + 1, differs) == next + 1)
      return evenShape(size, limits[1]);
    return {.limits = limits, .events = size, .capacity = limits[events]};
  }

  Shape Work::evenShape(unsigned events, std::size_t stride) {
    if (stride > mostRows / events)
      refuseRows();
    auto const rows = static_cast<unsigned>(stride);
    return {.events = events, .stride = rows, .capacity = rows * events};
  }

  void Work::refuseRows() {
    throw cms::Exception("TooManyRows") << "A table on a device may have at most " << mostRows
                                        << " rows, for all events of a call together. Use a smaller batchSize.";
  }

  Work& Work::addHelper(Lane& otherLane) { return *helpers_.emplace_back(std::make_unique<Work>(devices, otherLane)); }

  void Work::close(Ticket lastTicket) {
    ticket_ = lastTicket;
    isClosed_ = true;
    for (Owned const& owned : blocks_)
      if (owned.life == Life::Call)
        owned.allocator->giveBack(owned.block, lane, ticket_);
    std::erase_if(blocks_, [](Owned const& owned) { return owned.life == Life::Call; });
  }

  void Work::markAndClose() {
    if (devices.waitsAtOnce())
      wait();
    close(devices.waitsAtOnce() ? 0 : lane.mark());
  }

  void Work::wait() const { hipCheck(hipStreamSynchronize(lane.stream)); }

}  // namespace septum::internal::offload
