#include "FWCore/Scheduler/src/BatchQueue.h"

#include <algorithm>
#include <bit>

namespace septum::internal {

  namespace {
    constexpr std::size_t firstSize = 256;
    /// A batch of these bytes or this time hides what a launch costs, and leaves work for other threads.
    constexpr double usualBytes = 2 << 20, usualLaunchSeconds = 2e-3, longestSeconds = 0.2;
    /// Slow events still get `firstSize`, if they fit in this.
    constexpr double mostBytes = 64 << 20;
  }  // namespace

  BatchQueue::BatchQueue(Module const& batched)
      : module_(batched), ownSize_(hasFixedSize() ? batched.batched->batchSettings.size : firstSize) {}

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
  }

  void BatchQueue::learn(Usage const& usage, double later) {
    // The fixed cost of a launch would make a small batch look slow.
    if (hasFixedSize() || (usage.events < ownSize_ / 8 && double(usage.bytes) < usualBytes))
      return;
    auto const events = double(usage.events);
    // One slow launch, such as one that had to get new memory, says little.
    double const sample = usage.launchSeconds / events;
    launchSecondsEach_ = launchSecondsEach_ == 0 ? sample : std::min(sample, 1.25 * launchSecondsEach_);
    double const bytesEach = std::max(double(usage.bytes) / events, 1.0);
    double const wanted = std::min({usualBytes / bytesEach, usualLaunchSeconds / std::max(launchSecondsEach_, 1e-12),
                                    longestSeconds * events / std::max(usage.seconds, 1e-9),
                                    std::max(8 * events, double(ownSize_)), later, double(BatchSettings::largestSize)});
    auto const size =
        static_cast<std::size_t>(std::max({wanted, std::min(double(firstSize), mostBytes / bytesEach), 1.0}));
    // A steady size lets the module reuse its memory.
    ownSize_ = std::bit_floor(size);
  }

  void BatchQueue::add(Group group, Clock::time_point now) {
    std::chrono::duration<double> const patience(module_.batched->batchSettings.deadlineSeconds);
    waiting_ += group.size();
    entries_.push_back({std::move(group), now + std::chrono::duration_cast<Clock::duration>(patience)});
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
