#include "FWCore/Scheduler/src/Carrier.h"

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
        startClock();
        turn_.done = 0;
        return carry(pauseAfterEvent);
    }
  }

  void Carrier::read() {
    startClock();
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
    Passenger* const* const events = turn_.events.data();
    std::size_t const count = turn_.events.size();
    std::size_t done = turn_.done;
    auto const stop = [&](Stage stage, Next next) {
      stage_ = stage;
      turn_.done = done;
      return next;
    };
    if (stage_ == Stage::AwaitingEvent && !putDown(*events[done], pauseAfterEvent))
      return stop(Stage::Paused, Next::Rest);
    if (stage_ == Stage::Paused)
      release(*events[done]);
    done += std::exchange(stage_, Stage::Idle) != Stage::Idle;

    for (; done < count && !isOverdue(done); ++done) {
      Passenger& passenger = *events[done];
      if (!turn_.batch && runtime_.failures.any()) [[unlikely]] {
        passenger.event.discard();
        turn_.ended.push_back(&passenger);
      } else if (!run(passenger, done)) [[unlikely]] {
        return stop(Stage::AwaitingEvent, Next::Sleep);
      } else if (!putDown(passenger, pauseAfterEvent)) [[unlikely]] {
        return stop(Stage::Paused, Next::Rest);
      }
    }
    turn_.done = done;
    endTurn();
    return Next::Again;
  }

  bool Carrier::putDown(Passenger& passenger, bool pauseAfterEvent) {
    if (Step const* const gather = passenger.event.slot.awaitedBatch()) {
      turn_.arrivals[gather->target].push_back(&passenger);
      return true;
    }
    passenger.event.end();
    if (!pauseAfterEvent)
      release(passenger);
    return !pauseAfterEvent;
  }

  bool Carrier::run(Passenger& passenger, std::size_t index) {
    passenger.carrier = stream_;
    ProductStore& store = *passenger.event.store;
    store.index = id_;
    if (LaunchedBatch* const batch = turn_.batch) {
      passenger.batches.push_back(batch);
      store.batch = {batch->state.get(), static_cast<unsigned>(turn_.position + index)};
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
  bool Carrier::isOverdue(std::size_t done) {
    if (done < nextLook_) [[likely]]
      return false;
    constexpr std::size_t mostBetweenLooks = 16;
    nextLook_ = done + std::min(done, mostBetweenLooks);
    return elapsedSeconds() > 4 * Turn::plannedSeconds;
  }

  void Carrier::startClock() {
    started_ = Dispatcher::Clock::now();
    nextLook_ = 1;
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
