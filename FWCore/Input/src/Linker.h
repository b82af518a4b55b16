#pragma once

#include <deque>
#include <map>
#include <vector>

#include "FWCore/EventFormat/interface/ProductReader.h"
#include "FWCore/Framework/interface/detail/Declarations.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"

namespace septum::internal {

  /// Makes the Refs and Ptrs in stored products lead to their targets again. Thread-safe.
  class Linker {
  public:
    /// Also marks the products as needed that those which are needed could refer to.
    Linker(std::deque<EarlierProduct>& products, Declarations const& source);

    bool hasReferences(edm::BranchType branch) const { return !holders_[branch].empty(); }

    /// Once the stored products of an event, lumi or run have been put.
    void link(ProductStore const& store) const {
      if (hasReferences(store.branch))
        linkAll(store);
    }

  private:
    struct Holder {
      Codec const* codec;
      unsigned cell;
    };
    /// The elements of each target, listed at most once for an event.
    using Elements = std::map<edm::ProductID, std::vector<Element>>;

    void linkAll(ProductStore const& store) const;
    void link(TypeStructure const& structure, void* reference, ProductStore const& store, Elements& elements) const;

    std::vector<Holder> holders_[edm::NumBranchTypes];
    /// For each kind of reference, the products that it is safe to lead it to.
    std::map<TypeStructure const*, std::map<edm::ProductID, ProductRecord const*>> targets_;
  };

}  // namespace septum::internal
