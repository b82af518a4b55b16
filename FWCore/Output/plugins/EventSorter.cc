#include "FWCore/Output/plugins/EventSorter.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    constexpr std::size_t mebibyte = std::size_t{1} << 20;
    constexpr std::size_t mostWaitingBytes = 64 * mebibyte;
    constexpr std::size_t spansPerCollection = 256;
  }  // namespace

  // A file of many columns needs large clusters, or each page would be too short to compress well.
  EventSorter::EventSorter(Leaves leaves, std::size_t streams, Deliver deliver)
      : leaves_(std::move(leaves)),
        laneBytes_(std::clamp(8 * mebibyte / streams, mebibyte / 16, mebibyte / 2)),
        clusterBytes_(std::clamp(leaves_.size() * mebibyte / 16, 4 * mebibyte, 32 * mebibyte)),
        deliver_(std::move(deliver)),
        lanes_(streams),
        cluster_(emptyRows(leaves_)) {
    for (Lane& lane : lanes_)
      lane.rows = emptyRows(leaves_);
  }

  void EventSorter::ended(unsigned stream, std::span<OrdinalSpan const> events) {
    Lane& lane = lanes_[stream];
    std::unique_lock laneLock(lane.mutex);
    for (auto const& [first, end] : events)
      if (!lane.ended.empty() && lane.ended.back().second == first)
        lane.ended.back().second = end;
      else
        lane.ended.emplace_back(first, end);
    std::size_t const fullness = std::max(lane.ended.size() / spansPerCollection, lane.bytes / laneBytes_);
    laneLock.unlock();

    // The job may be waiting for these very events.
    if (isFull() || fullness >= 4)
      collect(std::unique_lock(mutex_));
    else if (fullness >= 1)
      if (std::unique_lock lock(mutex_, std::try_to_lock); lock)
        collect(std::move(lock));
  }

  void EventSorter::lumiAnnounced(std::uint64_t firstEvent) {
    std::lock_guard const lock(lumisMutex_);
    lumis_.push_back({firstEvent});
  }

  std::uint64_t EventSorter::takeRowCount() {
    std::unique_lock lock(lumisMutex_);
    if (lumis_.size() == 1 || countedUpTo_ < lumis_[1].firstEvent) {
      lock.unlock();
      collect(std::unique_lock(mutex_));
      lock.lock();
    }
    std::uint64_t const rows = lumis_.front().rows;
    lumis_.pop_front();
    return rows;
  }

  void EventSorter::countRows(std::span<Waiting const> rows) {
    std::lock_guard const lock(lumisMutex_);
    countedUpTo_ = earliest_;
    if (rows.empty())
      return;
    auto next = std::ranges::upper_bound(lumis_, rows.front().ordinal, {}, &LumiRows::firstEvent);
    for (Waiting const& row : rows) {
      while (next != lumis_.end() && next->firstEvent <= row.ordinal)
        ++next;
      ++std::prev(next)->rows;
    }
  }

  void EventSorter::collect(std::unique_lock<std::mutex> /*lock*/) {
    if (isAbandoned_)
      return;
    // On becoming full, look once more: an event that has ended meanwhile saw no reason to come here.
    for (bool hasBecomeFull = true; hasBecomeFull;) {
      // Ends first: an event may leave its row in one lane and end in another.
      collectEnds();
      for (Lane& lane : lanes_)
        collectRows(lane);
      passOn();
      bool const isFullNow = waitingBytes_ > mostWaitingBytes;
      hasBecomeFull = isFullNow && !isFull();
      if (isFullNow != isFull())
        isFull_ = isFullNow;
    }
  }

  void EventSorter::collectEnds() {
    for (Lane& lane : lanes_) {
      std::lock_guard const lock(lane.mutex);
      for (Span const& span : lane.ended)
        if (span.first == earliest_)
          earliest_ = span.second;
        else
          ended_.push(span);
      lane.ended.clear();
    }
    for (; !ended_.empty() && ended_.top().first == earliest_; ended_.pop())
      earliest_ = ended_.top().second;
  }

  void EventSorter::collectRows(Lane& lane) {
    if (spareRows_.empty())
      spareRows_.push_back(emptyRows(leaves_));
    std::unique_lock lock(lane.mutex);
    if (lane.ordinals.empty())
      return;
    Piece& piece = pieces_.emplace_back(Piece{std::exchange(lane.rows, std::move(spareRows_.back())),
                                              lane.ordinals.size(), std::exchange(lane.bytes, 0)});
    spareRows_.pop_back();
    auto const before = std::ssize(waiting_);
    for (Column::Offset row = 0; auto const ordinal : lane.ordinals)
      waiting_.push_back({ordinal, &piece, row++});
    lane.ordinals.clear();
    lock.unlock();

    waitingBytes_ += piece.bytes;
    auto const added = waiting_.begin() + before;
    auto const isEarlier = [](Waiting const& left, Waiting const& right) { return left.ordinal < right.ordinal; };
    if (!std::is_sorted(added, waiting_.end(), isEarlier))
      std::sort(added, waiting_.end(), isEarlier);
    std::inplace_merge(std::upper_bound(waiting_.begin(), added, *added, isEarlier), added, waiting_.end(), isEarlier);
  }

  void EventSorter::passOn() {
    std::vector<Stretch> stretches;
    auto next = waiting_.begin();
    for (; next != waiting_.end() && next->ordinal < earliest_; ++next) {
      if (!stretches.empty() && stretches.back().rows == &next->piece->rows && stretches.back().end == next->row)
        ++stretches.back().end;
      else
        stretches.push_back({&next->piece->rows, next->row, next->row + 1});
      --next->piece->rowsLeft;
    }
    countRows({waiting_.begin(), next});
    if (stretches.empty())
      return;
    waiting_.erase(waiting_.begin(), next);
    appendStretches(cluster_, stretches);

    pieces_.remove_if([this](Piece& piece) {
      if (piece.rowsLeft > 0)
        return false;
      waitingBytes_ -= piece.bytes;
      if (spareRows_.size() <= lanes_.size()) {
        std::ranges::for_each(piece.rows, &Column::clear);
        spareRows_.push_back(std::move(piece.rows));
      }
      return true;
    });
    if (bytesOf(cluster_) >= clusterBytes_)
      deliver_(cluster_);
  }

  void EventSorter::finish() {
    collect(std::unique_lock(mutex_));
    earliest_ = ~std::uint64_t{0};
    passOn();
    if (cluster_.front().entries() > 0)
      deliver_(cluster_);
  }

  void EventSorter::abandon() {
    std::lock_guard const lock(mutex_);
    isAbandoned_ = true;
    isFull_ = false;
  }

}  // namespace septum::internal
