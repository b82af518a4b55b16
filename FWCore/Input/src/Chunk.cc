#include "FWCore/Input/src/Chunk.h"

#include <algorithm>
#include <cstring>

#include "FWCore/Input/src/EventNumbering.h"

namespace septum::internal {

  // Offsets are a third of a collection's bytes. Those that turn out to be known never leave this thread's cache.
  void Chunk::decode(Column& column, ColumnCursor& cursor) {
    if (column.type().depth == 0)
      return cursor.read(firstEntry, size, column);
    thread_local Buffer<Column::Offset> room;
    column.swapOffsets(room);
    cursor.read(firstEntry, size, column);
    if (Column const* const owner = findSameOffsets(column)) {
      column.swapOffsets(room);
      column.shareOffsets(*owner);
    }
  }

  Column const* Chunk::findSameOffsets(Column const& column) {
    auto const* const own = column.offsets();
    std::scoped_lock const lock{ownersMutex_};
    for (Column const* const owner : offsetOwners_)
      if (owner->offsets()[size] == own[size] && std::equal(own, own + size, owner->offsets()))
        return owner;
    offsetOwners_.push_back(&column);
    return nullptr;
  }

  void Chunk::clear() {
    offsetOwners_.clear();
    eventNumbers_.store(nullptr, std::memory_order_relaxed);
    numbering.reset();
    file.reset();
    marks.clear();
    productsOnDemand.clear();
    columnsOnDemand.clear();
  }

  std::size_t Chunk::find(bool wanted, std::size_t row) const {
    auto const* const found = static_cast<bool const*>(std::memchr(selected.data() + row, wanted, size - row));
    return found ? static_cast<std::size_t>(found - selected.data()) : size;
  }

  edm::EventNumber_t const* Chunk::readEventNumbers() const {
    std::scoped_lock const lock{eventNumbersMutex_};
    if (!eventNumbersIfRead())
      numbering->readEventsOnDemand(*this);
    return eventNumbersIfRead();
  }

}  // namespace septum::internal
