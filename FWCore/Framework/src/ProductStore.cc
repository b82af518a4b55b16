#include "FWCore/Framework/interface/detail/ProductStore.h"

#include <mutex>
#include <utility>

namespace septum::internal {

  static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= storeAlignment);

  struct ProductStore::Extras {
    std::mutex mutex;
    std::vector<std::pair<void const*, std::shared_ptr<void const>>> entries;
  };

  // The spare byte keeps every offset inside the storage, so that no product on the heap can have that address.
  ProductStore::ProductStore(edm::BranchType branchType, std::size_t cellCount, std::size_t storageSize)
      : branch(branchType), cells(cellCount), storage_(new std::byte[storageSize + 1]), extras_(new Extras) {}

  ProductStore::~ProductStore() = default;

  void const* ProductStore::findExtra(void const* key) {
    std::lock_guard const lock(extras_->mutex);
    for (auto const& [candidate, extra] : extras_->entries)
      if (candidate == key)
        return extra.get();
    return nullptr;
  }

  void const* ProductStore::keepExtra(void const* key, std::shared_ptr<void const> extra) {
    std::lock_guard const lock(extras_->mutex);
    hasExtras_ = true;
    return extras_->entries.emplace_back(key, std::move(extra)).second.get();
  }

  void ProductStore::releaseExtras() {
    extras_->entries.clear();
    hasExtras_ = false;
  }

}  // namespace septum::internal
