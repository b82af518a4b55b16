#pragma once

#include <memory>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"

namespace septum::internal {

  /// What a TableModule has made of one batch.
  struct BatchResults final : BatchState {
    /// Constructs one event's product, at `place` or else on the heap.
    using Borrower = void const* (*)(void* place, void const* const* columns, std::size_t first, std::size_t size);

    struct Product {
      ProductPlace place;
      Borrower borrow;
      BatchTable table;
      std::vector<void const*> columns;
    };

    /// Only those that are read.
    std::vector<Product> products;
    /// Null unless it is a filter.
    std::shared_ptr<bool const> verdicts;
  };

}  // namespace septum::internal
