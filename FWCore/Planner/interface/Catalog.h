#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "FWCore/Planner/interface/Module.h"
#include "FWCore/Planner/interface/Paths.h"

namespace septum::internal {

  /// All the products of a job. Making it gives each a place in the stores, and turns every input into an index.
  class Catalog {
  public:
    /// The source is the first module.
    Catalog(Modules const& modules,
            Paths const& paths,
            std::vector<edm::ParameterSet> const& aliases,
            long long maxEvents);

    /// Once unconsumed modules have been dropped.
    void countReaders(Modules const& modules);

    std::unique_ptr<ProductStore> makeStore(edm::BranchType branch) const;
    std::vector<edm::ProductDescription const*> const& all() const { return all_; }
    std::size_t cellCount() const { return outputPlaces_.size() + 1; }
    std::size_t storageBytes(edm::BranchType branch) const { return storageSize_[branch]; }
    /// Destroys whatever a store holds.
    void clear(ProductStore& store) const;

  private:
    void place(edm::ProductDescription& product);
    void list(edm::ProductDescription const& product);
    void addAlias(edm::ParameterSet const& alias);
    /// Shows the source's columns to the modules that watch products; only those that they consume get declared.
    void offerColumns(Modules const& modules);
    void placeColumns();
    /// Gives each input that names only columns the type of the product that has them.
    void settleWantedTables(Module& module, Modules const& modules);
    void connect(Module& module);
    void resolve(Module& module, Input& input, unsigned leastAge = 0) const;

    std::vector<edm::ProductDescription const*> all_;
    std::unordered_map<std::string, std::vector<edm::ProductDescription const*>> byLabel_;
    std::deque<edm::ProductDescription> aliases_, columns_;
    std::vector<ProductRecord const*> byBranch_[edm::NumBranchTypes];
    /// What the modules' Ports point into.
    std::vector<unsigned> inputCells_;
    std::vector<ProductPlace> outputPlaces_;
    std::size_t storageSize_[edm::NumBranchTypes] = {};
    std::size_t pathCount_;
  };

}  // namespace septum::internal
