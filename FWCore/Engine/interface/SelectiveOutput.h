#pragma once

#include <memory>

#include "FWCore/Engine/interface/KeepRuleCheck.h"

namespace septum::internal {

  /// A second base class for an output module that does not write just the products that `outputCommands` keeps.
  class SelectiveOutput {
  public:
    /// Its own reading of that parameter.
    virtual KeepRules const& outputCommands() const = 0;

    /// Whether it takes a product that `outputCommands` keeps, by name or by a wildcard.
    virtual bool takes(edm::ProductDescription const& product, bool isKeptByName) = 0;

    /// The planner fills it in. Until `beginJob` returns, it may be shown columns that are no products.
    std::shared_ptr<KeepRuleCheck> commandCheck;

  protected:
    ~SelectiveOutput() = default;
  };

}  // namespace septum::internal
