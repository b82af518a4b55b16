#include "FWCore/Scheduler/src/BatchQueue.h"

#include <algorithm>
#include <bit>

namespace septum::internal {

  namespace {
    struct BatchAims {
      std::size_t firstSize;
      /// A batch of these bytes or this time hides what a launch costs, and leaves work for other threads.
      double bytes, launchSeconds, longestSeconds;
    };
    constexpr BatchAims compiledAims{256, 2 << 20, 2e-3, 0.2}, interpretedAims{4096, 16 << 20, 0.1, 0.2};
    /// Slow events still get the first size, if they fit in this.
    constexpr double mostBytes = 64 << 20;
    /// But an interpreter's call is not to keep a job that is stopped waiting for much longer than this.
    constexpr double longestInterpretedSeconds = 1;
    constexpr double quickSeconds = 100e-6;

    BatchAims const& aimsOf(bool isInterpreted) { return isInterpreted ? interpretedAims : compiledAims; }
  }  // namespace

  BatchQueue::BatchQueue(Module const& batched)
      : module_(batched),
        interpreted_(dynamic_cast<InterpretedModule const*>(batched.batched)),
        wantsLargeBatches_(interpreted_ != nullptr),
        ownSize_(hasFixedSize() ? batched.batched->batchSettings.size : aimsOf(wantsLargeBatches_).firstSize) {}

  std::size_t BatchQueue::batchSize() const {
    std::size_t size = ownSize_;
    for (BatchQueue const* other = sharer_; other != this; other = other->sharer_)
      size = std::min(size, other->ownSize_);
    return size;
  }

  void BatchQueue::shareSizeWith(BatchQueue& other) {
    if (hasFixedSize() || other.hasFixedSize())
      return;
    for (BatchQueue const* member = sharer_; member != this; member = member->sharer_)
      if (member == &other)
        return;
    std::swap(sharer_, other.sharer_);
    if (!wantsLargeBatches_ && !other.wantsLargeBatches_)
      return;
    BatchQueue* member = this;
    do {
      member->wantsLargeBatches_ = true;
      member->ownSize_ = interpretedAims.firstSize;
    } while ((member = member->sharer_) != this);
  }

  void BatchQueue::learn(Usage const& usage, double later) {
    BatchAims const& aims = aimsOf(wantsLargeBatches_);
    // The fixed cost of a launch would make a small batch look slow.
    if (hasFixedSize() || (usage.events < ownSize_ / 8 && double(usage.bytes) < aims.bytes))
      return;
    auto const events = double(usage.events);
    // One slow launch, such as one that had to get new memory, says little.
    double const sample = usage.launchSeconds / events;
    launchSecondsEach_ = launchSecondsEach_ == 0 ? sample : std::min(sample, 1.25 * launchSecondsEach_);
    double const bytesEach = std::max(double(usage.bytes) / events, 1.0);
    double const secondsEach = std::max(launchSecondsEach_, 1e-12);
    // Larger batches leave the cache, which matters more than the cost of a call that is quick anyway.
    double const bytes =
        std::clamp(compiledAims.bytes * usage.launchSeconds / quickSeconds, compiledAims.bytes, aims.bytes);
    double const wanted = std::min({bytes / bytesEach, aims.launchSeconds / secondsEach,
                                    aims.longestSeconds * events / std::max(usage.seconds, 1e-9),
                                    std::max(8 * events, double(ownSize_)), later, double(BatchSettings::largestSize)});
    double least = std::min(double(aims.firstSize), mostBytes / bytesEach);
    if (wantsLargeBatches_)
      least = std::min(least, longestInterpretedSeconds / secondsEach);
    auto const size = static_cast<std::size_t>(std::max({wanted, least, 1.0}));
    // A steady size lets the module reuse its memory.
    ownSize_ = std::bit_floor(size);
  }

  void BatchQueue::add(Group group, Clock::time_point now) {
    std::chrono::duration<double> const patience(module_.batched->batchSettings.deadlineSeconds);
    waiting_ += group.size();
    entries_.push_back({std::move(group), now + std::chrono::duration_cast<Clock::duration>(patience)});
  }

  bool BatchQueue::hasBatch() const {
    std::size_t const size = batchSize();
    if (waiting_ >= size || !wantsLargeBatches_ || hasFixedSize() || 4 * waiting_ < size)
      return waiting_ >= size;
    // To go on into the source's next block would mean copying the columns of both.
    EventRange const& last = entries_.back().group.range;
    return last.count > 0 && last.first + last.count == last.block->size();
  }

  std::vector<Group> BatchQueue::cut() {
    std::vector<Group> groups;
    for (std::size_t room = batchSize(); room > 0 && !entries_.empty();) {
      std::size_t const count = groups.emplace_back(entries_.front().group.takeFront(room)).size();
      room -= count;
      waiting_ -= count;
      if (entries_.front().group.size() == 0)
        entries_.pop_front();
    }
    return groups;
  }

}  // namespace septum::internal
