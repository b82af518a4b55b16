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

    /// A product that has been put, and has references in it.
    struct Holder {
      Codec const* codec;
      void* product;
    };
    using Holders = std::vector<Holder>;

    bool hasReferences(edm::BranchType branch) const { return hasReferences_[branch]; }

    /// Once all stored products of an event, lumi or run have been put.
    void link(Holders const& holders, ProductStore const& store) const;

  private:
    /// The elements of each target, listed at most once for an event.
    using Elements = std::map<edm::ProductID, std::vector<Element>>;

    void link(TypeStructure const& structure, void* reference, ProductStore const& store, Elements& elements) const;

    bool hasReferences_[edm::NumBranchTypes] = {};
    /// For each kind of reference, the products that it is safe to lead it to.
    std::map<TypeStructure const*, std::map<edm::ProductID, ProductRecord const*>> targets_;
  };

}  // namespace septum::internal
