#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <queue>
#include <vector>

#include "FWCore/Columns/interface/Rows.h"
#include "FWCore/Engine/interface/OrderedOutput.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"

namespace septum::internal {

  /// Takes rows in the order in which events happen to end, and hands them on in that of the input. Each stream
  /// fills a lane of its own, so threads seldom meet. Thread-safe.
  class EventSorter {
  public:
    /// Takes a cluster's worth of rows, and leaves empty ones. It is never called twice at once.
    using Deliver = std::function<void(Rows&)>;

    EventSorter(Leaves leaves, std::size_t streams, Deliver deliver);

    /// `write(Column*)` adds the event's row and returns its size in bytes.
    template <class Write>
    void add(ProductStore const& event, Write&& write) {
      Lane& lane = lanes_[event.index];
      std::lock_guard const lock(lane.mutex);
      lane.bytes += write(lane.rows.data()) + sizeof(Waiting);
      lane.ordinals.push_back(event.ordinal);
    }

    /// For every event, with a row or not.
    void ended(unsigned stream, std::span<OrdinalSpan const> events);

    void lumiAnnounced(std::uint64_t firstEvent);
    /// How many rows the earliest lumi that is left has had. All its events must have ended.
    std::uint64_t takeRowCount();

    /// Whether so much waits behind a slow event that later ones should stop.
    bool isFull() const { return isFull_.load(std::memory_order_relaxed); }

    /// Delivers all that is left.
    void finish();
    /// After a failure: is never full from now on, and delivers nothing.
    void abandon();

  private:
    /// Consecutive ordinals.
    using Span = std::pair<std::uint64_t, std::uint64_t>;

    struct alignas(128) Lane {
      /// Taken for every event, and nearly always free.
      tbb::spin_mutex mutex;
      Rows rows;
      std::vector<std::uint64_t> ordinals;
      std::vector<Span> ended;
      std::size_t bytes = 0;
    };

    /// What one lane held when it was emptied.
    struct Piece {
      Rows rows;
      std::size_t rowsLeft = 0, bytes = 0;
    };

    struct Waiting {
      std::uint64_t ordinal;
      Piece* piece;
      Column::Offset row;
    };

    struct LumiRows {
      std::uint64_t firstEvent, rows = 0;
    };

    void collect(std::unique_lock<std::mutex> lock);
    void countRows(std::span<Waiting const> rows);
    void collectEnds();
    void collectRows(Lane& lane);
    void passOn();

    Leaves const leaves_;
    std::size_t const laneBytes_, clusterBytes_;
    Deliver const deliver_;
    std::deque<Lane> lanes_;
    std::atomic<bool> isFull_ = false;

    /// It has a lock of its own, so that the source never waits for a collection.
    tbb::spin_mutex lumisMutex_;
    std::deque<LumiRows> lumis_;
    /// The rows of all earlier events have been counted.
    std::uint64_t countedUpTo_ = 1;

    /// Guards the rest.
    alignas(128) std::mutex mutex_;
    bool isAbandoned_ = false;
    /// All events before it have ended.
    std::uint64_t earliest_ = 1;
    std::priority_queue<Span, std::vector<Span>, std::greater<>> ended_;
    std::list<Piece> pieces_;
    std::vector<Rows> spareRows_;
    /// By ordinal.
    std::vector<Waiting> waiting_;
    std::size_t waitingBytes_ = 0;
    Rows cluster_;
  };

}  // namespace septum::internal
