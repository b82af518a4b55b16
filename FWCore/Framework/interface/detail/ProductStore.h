#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "FWCore/Framework/interface/detail/Ports.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/PathStatus.h"
#include "FWCore/Utilities/interface/detail/EventIdentity.h"

namespace septum::internal {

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
    EventIdentity identity;
    edm::Timestamp endTime;
    /// Of an event.
    edm::Timestamp lumiBeginTime;
    /// The stream of an event; the index of a lumi or run.
    unsigned index = 0;
    /// Counts the job's events from 1, in the order of their reading.
    std::uint64_t ordinal = 0;
    /// Null unless the event comes from a range of the source.
    EventNumbers const* origin = nullptr;
    unsigned positionInOrigin = 0;
    /// The run of a lumi; the lumi of an event, or an empty one where the event's modules do not watch lumis.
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
