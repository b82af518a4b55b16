#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "FWCore/Framework/src/Ports.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/PathStatus.h"

namespace septum::internal {

  class BatchState;
  class ColumnSource;

  /// Where a store's latest event lies in a ColumnSource's data. Only that source changes it.
  struct Origin {
    ColumnSource* source = nullptr;
    void* chunk = nullptr;
    unsigned row = 0;
  };

  /// The batch that an event has just left.
  struct BatchPlace {
    BatchState* state = nullptr;
    unsigned position = 0;
  };

  /// The identity and products of one event, lumi or run. It is made once and reused.
  class ProductStore {
  public:
    ProductStore(edm::BranchType branch, std::size_t cellCount, std::size_t storageSize);
    ProductStore(ProductStore const&) = delete;
    ProductStore& operator=(ProductStore const&) = delete;
    ~ProductStore();

    void* addressOf(ProductPlace const& place) const { return storage_.get() + place.offset; }

    void erase(ProductPlace const& place) {
      void const* const product = cells[place.cell];
      if (!product)
        return;
      cells[place.cell] = nullptr;
      if (product != addressOf(place))
        place.type->deleteFromHeap(product);
      else if (place.type->destroyInline)
        place.type->destroyInline(product);
    }

    void eraseOutputs(Ports const& ports) {
      for (ProductPlace const *place = ports.outputs, *end = place + ports.outputCount; place != end; ++place)
        erase(*place);
    }

    /// Something made while reading, such as a View, that must live as long as the products. Thread-safe.
    void const* findExtra(void const* key);
    void const* keepExtra(void const* key, std::shared_ptr<void const> extra);
    void clearExtras() {
      if (hasExtras_)
        releaseExtras();
    }

    edm::BranchType const branch;
    /// A pointer for each product of the job, null until it is put.
    std::vector<void const*> cells;
    /// For a lumi or a run, the parts of the id that do not apply are 0, and the time is that of its beginning.
    edm::EventAuxiliary identity;
    edm::Timestamp endTime;
    /// The stream of an event; the index of a lumi or run.
    unsigned index = 0;
    /// Counts the job's events from 1, in the order of their reading.
    std::uint64_t ordinal = 0;
    /// Valid in a batched module's event method.
    BatchPlace batch;
    Origin origin;
    /// The lumi of an event; the run of a lumi.
    ProductStore* parent = nullptr;
    /// For an event, how each Path ended; EndPaths come last.
    std::vector<edm::HLTPathStatus> paths;

  private:
    struct Extras;
    void releaseExtras();

    std::unique_ptr<std::byte[]> storage_;
    std::unique_ptr<Extras> extras_;
    bool hasExtras_ = false;
  };

}  // namespace septum::internal
