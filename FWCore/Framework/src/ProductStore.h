#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "FWCore/Framework/src/ProductRecord.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/PathStatus.h"

namespace septum::internal {

  /// The identity and products of one event, lumi or run. It is made once and reused.
  class ProductStore {
  public:
    ProductStore(edm::BranchType branch, std::size_t cellCount, std::size_t storageSize);
    ProductStore(ProductStore const&) = delete;
    ProductStore& operator=(ProductStore const&) = delete;
    ~ProductStore();

    void* placeOf(ProductRecord const& record) const { return storage_.get() + record.offset; }

    void erase(ProductRecord const& record) {
      void const* const product = cells[record.cell];
      if (!product)
        return;
      cells[record.cell] = nullptr;
      if (product != placeOf(record))
        record.type->deleteFromHeap(product);
      else if (record.type->destroyInline)
        record.type->destroyInline(product);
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
