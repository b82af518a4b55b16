#include "FWCore/Input/src/Chunk.h"

#include <cstring>

#include "FWCore/Input/src/EventNumbering.h"

namespace septum::internal {

  void Chunk::clear() {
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
