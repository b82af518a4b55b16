#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/EventSetup.h"

namespace septum::internal {

  /// What a batched module keeps of one batch. It lives until all the batch's events have ended, so their products may
  /// point into it. Any of the job's threads may destroy it.
  class BatchState {
  public:
    virtual ~BatchState() = default;
  };

  /// Events of one lumi, in no particular order, that have reached a batched module. Nothing else touches them until
  /// the module's holder is done.
  class Batch {
  public:
    Batch(std::span<ProductStore* const> stores, Ports const& ports, edm::EventSetup const& setup)
        : stores_(stores), ports_(&ports), setup_(&setup) {}

    std::size_t size() const { return stores_.size(); }
    edm::Event event(std::size_t position) const { return {*stores_[position], *ports_}; }
    edm::EventSetup const& setup() const { return *setup_; }

    /// The module's event method finds it in `ProductStore::batch`. It is kept even if the launch throws.
    std::unique_ptr<BatchState> state;

  private:
    std::span<ProductStore* const> stores_;
    Ports const* ports_;
    edm::EventSetup const* setup_;
  };

}  // namespace septum::internal
