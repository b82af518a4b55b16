#include "FWCore/Scheduler/src/Carrier.h"

#include <bit>

namespace septum::internal {

  Carrier::Carrier(edm::StreamID id, Waiter stream, Runtime& runtime, Feed& feed, Dispatcher& dispatcher)
      : id_(id), stream_(stream), runtime_(runtime), feed_(feed), dispatcher_(dispatcher) {
    turn_.arrivals.resize(dispatcher.laneCount());
    ended_.resize(dispatcher.laneCount());
  }

  Carrier::Next Carrier::advance(Boundary const& passed, bool pauseAfterEvent) {
    if (stage_ != Stage::Idle)
      return carry(pauseAfterEvent);
    using Order = Dispatcher::Order;
    Order const order = dispatcher_.assign(turn_, passed, stream_);
    switch (order) {
      case Order::Wait:
        return Next::Sleep;
      case Order::PassBoundary:
        return Next::PassBoundary;
      case Order::Rest:
        return Next::Rest;
      case Order::Launch:
        turn_.batch->launch(runtime_, id_);
        return Next::Again;
      default:
        if (order == Order::Read)
          read();
        started_ = Dispatcher::Clock::now();
        turn_.done = 0;
        return carry(pauseAfterEvent);
    }
  }

  void Carrier::read() {
    started_ = Dispatcher::Clock::now();
    std::size_t count = 0;
    bool hasEnded = false;
    while (count < turn_.events.size() && !hasEnded && !isOverdue(count)) {
      ProductStore& store = *turn_.events[count]->event.store;
      store.index = id_;
      hasEnded = feed_.read(store) == 0;
      count += !hasEnded;
    }
    dispatcher_.endReading(turn_, count, hasEnded);
  }

  Carrier::Next Carrier::carry(bool pauseAfterEvent) {
    for (; turn_.done < turn_.events.size(); ++turn_.done) {
      Passenger& passenger = *turn_.events[turn_.done];
      Stage const stage = std::exchange(stage_, Stage::Idle);
      if (stage == Stage::Idle) [[likely]] {
        if (isOverdue(turn_.done))
          break;
        if (!turn_.batch && runtime_.failures.any()) [[unlikely]] {
          passenger.event.discard();
          turn_.ended.push_back(&passenger);
          continue;
        }
        if (!run(passenger)) {
          stage_ = Stage::AwaitingEvent;
          return Next::Sleep;
        }
      }
      if (Step const* const gather = passenger.event.slot.awaitedBatch()) {
        turn_.arrivals[gather->target].push_back(&passenger);
        continue;
      }
      if (stage != Stage::Paused) [[likely]] {
        passenger.event.end();
        if (pauseAfterEvent) [[unlikely]] {
          stage_ = Stage::Paused;
          return Next::Rest;
        }
      }
      release(passenger);
    }
    endTurn();
    return Next::Again;
  }

  bool Carrier::run(Passenger& passenger) {
    passenger.carrier = stream_;
    ProductStore& store = *passenger.event.store;
    store.index = id_;
    if (LaunchedBatch* const batch = turn_.batch) {
      passenger.batches.push_back(batch);
      store.batch = {batch->state.get(), static_cast<unsigned>(turn_.position + turn_.done)};
      passenger.event.slot.leaveBatch(id_, batch->failure);
    } else {
      passenger.event.begin(id_);
    }
    return passenger.event.slot.runInPlace();
  }

  void Carrier::release(Passenger& passenger) {
    passenger.event.clear();
    for (LaunchedBatch* const batch : passenger.batches) {
      Ended& ended = ended_[batch->lane];
      if (ended.batch != batch) [[unlikely]] {
        if (ended.batch)
          ended.batch->noteEnded(ended.count);
        ended = {batch, 0};
      }
      ++ended.count;
    }
    passenger.batches.clear();
    turn_.ended.push_back(&passenger);
  }

  // A turn that takes far longer than planned is cut short, so that other streams can share what is left of it.
  bool Carrier::isOverdue(std::size_t done) const {
    constexpr std::size_t eventsPerLook = 16;
    return done > 0 && (done % eventsPerLook == 0 || std::has_single_bit(done)) &&
           elapsedSeconds() > 4 * Turn::plannedSeconds;
  }

  double Carrier::elapsedSeconds() const {
    return std::chrono::duration<double>(Dispatcher::Clock::now() - started_).count();
  }

  void Carrier::endTurn() {
    turn_.seconds = elapsedSeconds();
    // First, since the dispatcher looks at the turn's batch, which the last ended event deletes.
    dispatcher_.handIn(turn_);
    for (Ended& ended : ended_)
      if (ended.batch)
        std::exchange(ended.batch, nullptr)->noteEnded(ended.count);
  }

}  // namespace septum::internal
