#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "FWCore/Output/src/FileWriter.h"

namespace septum::internal {

  /// Has clusters compressed by whichever of the job's threads come by, and written in order. Thread-safe.
  class ClusterQueue {
  public:
    void add(std::unique_ptr<Cluster> cluster);

    bool hasWork() const { return hasWork_.load(std::memory_order_relaxed); }

    /// Compresses until no part is left to take, with the help of idle threads, and writes what is then ready. Since
    /// every thread that ends an event does so, events cannot outrun the compression.
    void work();

  private:
    struct Entry {
      std::unique_ptr<Cluster> cluster;
      std::size_t untaken, unfinished;
    };

    void compressParts();
    void writeReadyClusters();

    std::mutex mutex_, writing_;
    std::deque<Entry> entries_;
    std::atomic<bool> hasWork_ = false;
  };

}  // namespace septum::internal
