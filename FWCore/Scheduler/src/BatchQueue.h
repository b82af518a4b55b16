#pragma once

#include <deque>
#include <vector>

#include "FWCore/Engine/interface/InterpretedModule.h"
#include "FWCore/Scheduler/src/Task.h"

namespace septum::internal {

  /// The groups that wait for one batched module. The dispatcher's lock guards it.
  class BatchQueue {
  public:
    /// What a batch has cost.
    struct Usage {
      std::size_t events, bytes;
      /// Of the launching thread, and until the holder was done.
      double launchSeconds, seconds;
    };

    explicit BatchQueue(Module const& batched);

    Module const& module() const { return module_; }
    /// Null unless the module is one.
    InterpretedModule const* interpreted() const { return interpreted_; }
    bool hasFixedSize() const { return module_.batched->batchSettings.size > 0; }
    /// The most events in a batch.
    std::size_t batchSize() const;
    /// Makes its default size that of the other too, so that batches can pass between them whole.
    void shareSizeWith(BatchQueue& other);
    /// `later` is how many events the host modules after it can be given at a time.
    void learn(Usage const& usage, double later);

    void add(Group group, Clock::time_point now);
    std::size_t waiting() const { return waiting_; }
    /// Whether a batch is to be cut before its deadline.
    bool hasBatch() const;
    // These two only if events are waiting.
    unsigned firstStep() const { return entries_.front().group.step; }
    Clock::time_point deadline() const { return entries_.front().deadline; }
    /// Takes out the next batch, full or not.
    std::vector<Group> cut();

  private:
    struct Entry {
      Group group;
      Clock::time_point deadline;
    };

    Module const& module_;
    InterpretedModule const* const interpreted_;
    /// Whether it, or one that shares its size, is interpreted.
    bool wantsLargeBatches_;
    std::deque<Entry> entries_;
    std::size_t waiting_ = 0;
    std::size_t ownSize_;
    double launchSecondsEach_ = 0;
    /// A ring of those that share their size.
    BatchQueue* sharer_ = this;
  };

}  // namespace septum::internal
