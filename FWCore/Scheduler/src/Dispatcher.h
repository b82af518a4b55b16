#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Scheduler/src/Feed.h"
#include "FWCore/Scheduler/src/LaunchedBatch.h"
#include "FWCore/Scheduler/src/Routes.h"

namespace septum::internal {

  /// About a millisecond's work for a stream, so that the dispatcher's lock is taken rarely.
  struct Turn {
    static constexpr double plannedSeconds = 1e-3;

    Passengers events;
    /// The batch to launch, or the one that the events have left; null for new events.
    LaunchedBatch* batch = nullptr;
    /// Of the first event in that batch.
    unsigned position = 0;

    // What has come of it. Events from `done` on have not been touched.
    std::size_t done = 0;
    double seconds = 0;
    Passengers ended;
    /// By lane.
    std::vector<Passengers> arrivals;
  };

  /// In a job with batched modules, holds the events that have no stream, makes batches of them, and gives the streams
  /// their turns. All the events of a lumi end before a stream leaves it, so any stream can carry any event.
  class Dispatcher {
  public:
    using Clock = std::chrono::steady_clock;
    enum class Order { Read, Carry, Launch, Wait, PassBoundary, Rest };
    using From = LaunchedBatch::From;

    Dispatcher(Runtime& runtime, Feed const& feed);

    std::size_t laneCount() const { return lanes_.size(); }
    Stop const* firstStop() const { return routes_.first(); }
    void allowOnlyOneEvent(bool onlyOne) { isOneByOne_ = onlyOne; }

    /// After `Wait`, the stream is woken and asks again. `Read` and `Carry` end with `handIn`.
    Order assign(Turn& turn, Boundary const& passed, Waiter stream);
    /// The turn keeps its first `count` events. With `hasEnded`, a boundary comes before any other.
    void endReading(Turn& turn, std::size_t count, bool hasEnded);
    void handIn(Turn& turn);
    void takeBack(LaunchedBatch& batch, From from);
    /// Its events are launched again, as two batches.
    void takeBackInHalves(LaunchedBatch const& batch, From from);

    /// Wakes a stream for a batch that is past its deadline. Returns when it should be called again.
    Clock::time_point attendDeadlines();
    /// Those that have been made so far.
    std::vector<Slot const*> slots();

  private:
    /// The events that wait for one batched module.
    struct Lane {
      std::size_t batchSize;
      Clock::duration patience;
      Passengers waiting = {};
      Clock::time_point deadline = {};
      unsigned timesOvertaken = 0;
      /// How many events that leave its batches make a turn.
      std::size_t eventsPerTurn = 1;
    };
    /// Events that need a stream. It reads as in Turn.
    struct Stretch {
      Passengers events;
      LaunchedBatch* batch;
      unsigned position;
      std::size_t taken = 0;
    };

    Order choose(Turn& turn, Boundary const& passed);
    std::size_t inFlight() const { return passengers_.size() - free_.size(); }
    /// How many more events may be in flight.
    std::size_t room() const;
    bool mayRead() const;
    bool hasWork() const { return !due_.empty() || !ready_.empty() || mayRead(); }
    void giveReady(Turn& turn);
    void giveEmpty(Turn& turn);
    void gather(unsigned index, Passengers& arrivals, bool stayTogether);
    /// Makes batches of the events, and leaves those that are too few for one unless `all` is set.
    void cut(unsigned index, Passengers& events, bool all);
    void cutOverdue();
    bool cutLongestLane();
    void unlockAndWake(std::unique_lock<std::mutex>& lock, std::size_t count);

    Runtime& runtime_;
    Feed const& feed_;
    Routes const routes_;
    std::size_t capacity_ = 0, launchLimit_, largestBatch_ = 0;
    bool isOneByOne_ = false;

    std::mutex mutex_;
    std::vector<std::unique_ptr<Passenger>> passengers_;
    Passengers free_;
    std::vector<Lane> lanes_;
    std::deque<LaunchedBatch*> due_;
    std::deque<Stretch> ready_;
    std::vector<Waiter> idle_;
    /// The one that the events in flight follow.
    std::shared_ptr<Boundary> boundary_;
    std::size_t turns_ = 0, launches_ = 0, newEventsPerTurn_ = 1;
    bool isBeingRead_ = false, isLumiRead_ = false, isOver_ = false;
  };

}  // namespace septum::internal
