#pragma once

#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/Framework/interface/detail/OutputRole.h"

namespace edm {

  using SelectedProductsForBranchType = septum::internal::KeptProducts;
  using SelectedProducts = SelectedProductsForBranchType::value_type;

  namespace one {
    using OutputModuleBase = septum::internal::OutputParameters;

    /// Sees the events that pass `SelectEvents`, one at a time, once the kept products are made.
    template <class... Abilities>
    class OutputModule : public virtual OutputModuleBase,
                         public septum::internal::OneBase<septum::internal::OutputRole, Abilities...> {
    public:
      explicit OutputModule(ParameterSet const& parameters) : OutputModuleBase(parameters) {}
    };
  }  // namespace one

}  // namespace edm
