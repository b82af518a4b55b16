#pragma once

#include <cstddef>

#include "FWCore/RuntimeTables/interface/RuntimeSchema.h"

namespace septum::internal {

  /// What each event gets of a batch's columns.
  struct ProductForm {
    /// Constructs one event's product, at `place` or else on the heap.
    using Borrower = void const* (*)(void* place, void const* const* columns, std::size_t first, std::size_t size);

    ProductType const* type;
    Borrower borrow;
  };

  /// A table, a number or a vector of numbers. Throws unless an output may have columns of these names.
  ProductForm formOf(RuntimeSchema const& schema);
  ProductForm formOfTable(ProductType const& type);

}  // namespace septum::internal
