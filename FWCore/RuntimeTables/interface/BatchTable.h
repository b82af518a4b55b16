#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"

namespace septum::internal {

  /// The rows of all events of a batch, end to end. Each array stays as it is for as long as anybody holds it.
  struct BatchTable {
    std::size_t rows() const { return static_cast<std::size_t>(offsets.get()[events]); }

    unsigned events = 0;
    /// The first row of each event, from 0, and then the end of the last.
    std::shared_ptr<std::int64_t const> offsets;
    /// In the order of its schema.
    std::vector<std::shared_ptr<void const>> columns;
  };

  /// Its values are still to be written.
  template <class T>
  std::shared_ptr<T> allocateArray(std::size_t count) {
    return std::shared_ptr<T>(new T[count], std::default_delete<T[]>());
  }

  /// The offsets of any batch whose events have one row each.
  std::shared_ptr<std::int64_t const> oneRowEach();

  /// A second base class for an EventBlock whose columns a module may keep.
  using SharedBlock = std::enable_shared_from_this<EventBlock>;

}  // namespace septum::internal
