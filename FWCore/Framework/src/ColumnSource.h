#pragma once

#include <vector>

#include "FWCore/Framework/src/Input.h"
#include "FWCore/Framework/src/ProductStore.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"

namespace septum::internal {

  /// A second base class for a source that could make far more products than a job wants: the columns of a file.
  class ColumnSource {
  public:
    /// Each column in its own type, for modules that choose among all products. This declares none of them.
    virtual std::vector<ProductRecord> offerColumns() = 0;

    /// Takes the place of `productWanted`, and is called for every such input.
    virtual void columnWanted(Input& input, edm::ModuleDescription const& consumer) = 0;

    /// Answers a legacy module's undeclared request, for an event of this source. Any thread may call it.
    virtual void fetchColumn(Input& request, ProductStore& event) = 0;

  protected:
    ~ColumnSource() = default;
  };

}  // namespace septum::internal
