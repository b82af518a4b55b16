#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "FWCore/Columns/interface/FileWriter.h"

namespace septum::internal {

  /// Has clusters compressed by whichever of the job's threads come by, and written in order. Thread-safe.
  class ClusterQueue {
  public:
    /// Swaps the rows for empty ones. Only one thread at a time may call it.
    void add(ClusterWriter& writer, Rows& rows);

    bool hasWork() const { return hasWork_.load(std::memory_order_relaxed); }

    /// Compresses until no part is left to take, with the help of idle threads, and writes what is then ready. Since
    /// every thread that ends an event does so, events cannot outrun the compression.
    void work();

  private:
    struct Entry {
      std::unique_ptr<Rows> rows;
      std::unique_ptr<Cluster> cluster;
      std::size_t untaken, unfinished;
    };

    void compressParts();
    void writeReadyClusters();

    std::mutex mutex_, writing_;
    std::deque<Entry> entries_;
    /// Those of a written cluster, since fresh memory costs more than filling it.
    std::unique_ptr<Rows> spare_;
    /// Guarded by `writing_`.
    bool isBroken_ = false;
    std::atomic<bool> hasWork_ = false;
  };

}  // namespace septum::internal
