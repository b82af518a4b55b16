#include "FWCore/Output/plugins/ClusterQueue.h"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

namespace septum::internal {

  void ClusterQueue::add(ClusterWriter& writer, Rows& rows) {
    std::unique_lock lock(mutex_);
    auto taken = spare_ ? std::move(spare_) : std::make_unique<Rows>();
    lock.unlock();
    for (std::size_t leaf = taken->size(); leaf != rows.size(); ++leaf)
      taken->emplace_back(rows[leaf].type());
    std::ranges::for_each(*taken, &Column::clear);
    taken->swap(rows);
    auto cluster = writer.prepare(*taken);
    std::size_t const parts = cluster->parts();
    lock.lock();
    entries_.push_back({std::move(taken), std::move(cluster), parts, parts});
    hasWork_ = true;
  }

  void ClusterQueue::work() {
    tbb::this_task_arena::isolate([this] {
      tbb::task_group helpers;
      for (int helper = 1; helper < tbb::this_task_arena::max_concurrency(); ++helper)
        helpers.run([this] { compressParts(); });
      helpers.run_and_wait([this] { compressParts(); });
    });
    writeReadyClusters();
  }

  void ClusterQueue::compressParts() {
    for (std::unique_lock lock(mutex_);;) {
      auto const found = std::ranges::find_if(entries_, [](Entry const& each) { return each.untaken > 0; });
      if (found == entries_.end()) {
        hasWork_ = false;
        return;
      }
      Entry& entry = *found;  // stays where it is while the deque's ends change
      std::size_t const part = --entry.untaken;
      lock.unlock();
      entry.cluster->compress(part);
      lock.lock();
      --entry.unfinished;
    }
  }

  void ClusterQueue::writeReadyClusters() {
    constexpr std::size_t mostWaiting = 3;
    std::unique_lock lock(mutex_);
    bool const isBehind = entries_.size() > mostWaiting;
    lock.unlock();
    // Waiting for the disk is what bounds the memory. The thread that holds this lock is running, so it is safe.
    std::unique_lock writing(writing_, std::defer_lock);
    if (isBehind)
      writing.lock();
    else if (!writing.try_lock())
      return;
    for (lock.lock(); !entries_.empty() && entries_.front().unfinished == 0;) {
      Entry entry = std::move(entries_.front());
      entries_.pop_front();
      lock.unlock();
      // After a write has thrown, the file is in no state to take another.
      if (!std::exchange(isBroken_, true)) {
        entry.cluster->write();
        isBroken_ = false;
      }
      entry.cluster.reset();
      lock.lock();
      spare_.swap(entry.rows);
    }
  }

}  // namespace septum::internal
