#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/EventSetup.h"

namespace septum {

  /// What a batched module keeps of one batch. It lives until all the batch's events have ended, so their products may
  /// point into it. Any of the job's threads may destroy it.
  class BatchState {
  public:
    virtual ~BatchState() = default;

    /// Adds to `Batch::bytes` what the module has taken between the end of its launch and that of its holder.
    std::size_t laterBytes = 0;
  };

  namespace internal {
    /// Where an event is in a batch.
    struct BatchPlace {
      BatchState* state = nullptr;
      unsigned position = 0;
    };

    /// The store of every event that the scheduler runs.
    struct BatchableStore : ProductStore {
      using ProductStore::ProductStore;

      /// For each of the job's batched modules.
      std::vector<BatchPlace> batchPlaces;
    };

    /// Some of a batch's events: either each with its store, or a range of the source that nobody has looked at yet.
    struct BatchPart {
      unsigned size = 0;
      ProductStore* const* stores = nullptr;
      EventBlock const* block = nullptr;
      unsigned firstInBlock = 0;
      /// The first event's place in each batch that they have just left, and whose module has yet to put their
      /// products.
      std::vector<BatchPlace> earlier = {};
    };

    /// Gives stores to the events of a range.
    class StoreLender {
    public:
      /// A brief loan ends with the next one; any other, once the batch's holder is done.
      virtual ProductStore& lend(std::size_t part, unsigned position, bool isBrief) = 0;

    protected:
      ~StoreLender() = default;
    };
  }  // namespace internal

  /// Events of one run, in no particular order, that have reached a batched module. They may be of many lumis, and have
  /// the same EventSetup. Nothing else touches them until the module's holder is done.
  class Batch {
  public:
    /// The lender may be null if all parts have stores.
    Batch(std::span<internal::BatchPart const> parts,
          internal::Ports const& ports,
          edm::EventSetup const& setup,
          internal::StoreLender* lender);

    std::size_t size() const { return size_; }
    /// Only the launching thread may ask. The event can be read until the holder is done.
    edm::Event event(std::size_t position) const;
    /// Calls `visit(edm::Event const&)` for each in turn. That costs less, since an event lasts only for its call.
    template <class Visit>
    void forEachEvent(Visit&& visit) const {
      for (std::size_t part = 0; part < parts_.size(); ++part)
        for (unsigned position = 0; position < parts_[part].size; ++position)
          visit(static_cast<edm::Event const&>(eventIn(part, position, true)));
    }
    edm::EventSetup const& setup() const { return *setup_; }

    /// For modules that read columns as they lie.
    std::span<internal::BatchPart const> parts() const { return parts_; }

    /// The module's event method finds it with `placeInBatch`. It is kept even if the launch throws.
    std::unique_ptr<BatchState> state;
    /// How much memory the module has needed for this batch, if it knows. The default size of batches follows it.
    std::size_t bytes = 0;

  private:
    edm::Event eventIn(std::size_t part, unsigned position, bool isBrief) const;

    std::span<internal::BatchPart const> parts_;
    internal::Ports const* ports_;
    edm::EventSetup const* setup_;
    internal::StoreLender* lender_;
    std::size_t size_ = 0;
    /// The part of the event that was last asked for, and that part's first position.
    mutable std::size_t part_ = 0, partBegin_ = 0;
  };

}  // namespace septum
