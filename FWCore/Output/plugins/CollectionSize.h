#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/detail/ProductRecord.h"

namespace septum::internal {

  using ColumnsByName = std::map<std::string, ProductRecord const*>;

  /// Tells how many rows a list would have in an event that lacks it: as many as `nMuon` says, or as `Muon_pt` has, for
  /// `Muon_isLoose`. The columns that share the longest prefix are asked first.
  class CollectionSize {
  public:
    CollectionSize(std::string const& column, ColumnsByName const& all);

    /// Takes the cells of the event's store. 0 if no column tells.
    std::size_t in(void const* const* cells) const;

  private:
    /// Lists and counters.
    std::vector<ProductRecord const*> witnesses_;
  };

}  // namespace septum::internal
