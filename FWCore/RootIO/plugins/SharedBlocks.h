#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace septum::internal {

  /// Decodes a block only once for all the readers that hold it at the same time. The columns of a collection, such
  /// as Muon_pt and Muon_eta, often share the sizes of their lists.
  template <class Key, class Block>
  class SharedBlocks {
  public:
    /// `key` tells the block from all others, and `decode` fills a new block.
    template <class Decode>
    std::shared_ptr<Block const> get(Key const& key, Decode decode) {
      auto const entry = find(key);
      std::scoped_lock const lock{entry->mutex};
      if (!entry->isDecoded)
        decode(entry->block);
      entry->isDecoded = true;
      return {entry, &entry->block};
    }

  private:
    struct Entry {
      std::mutex mutex;
      bool isDecoded = false;
      Block block;
    };

    std::shared_ptr<Entry> find(Key const& key) {
      std::scoped_lock const lock{mutex_};
      if (entries_.size() >= sweepAt_) {
        std::erase_if(entries_, [](auto const& known) { return known.second.expired(); });
        sweepAt_ = 2 * entries_.size() + 16;
      }
      auto entry = entries_[key].lock();
      if (!entry)
        entries_[key] = entry = std::make_shared<Entry>();
      return entry;
    }

    std::mutex mutex_;
    std::map<Key, std::weak_ptr<Entry>> entries_;
    std::size_t sweepAt_ = 0;
  };

}  // namespace septum::internal
