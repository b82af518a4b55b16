#pragma once

#include <memory>
#include <vector>

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"
#include "FWCore/RuntimeTables/interface/ProductForm.h"

namespace septum::internal {

  /// What a TableModule has made of one batch.
  struct BatchResults final : BatchState {
    struct Product {
      ProductPlace place;
      ProductForm::Borrower borrow;
      BatchTable table;
      std::vector<void const*> columns;
    };

    /// Only those that are read.
    std::vector<Product> products;
    /// Null unless it is a filter.
    std::shared_ptr<bool const> verdicts;
  };

}  // namespace septum::internal
