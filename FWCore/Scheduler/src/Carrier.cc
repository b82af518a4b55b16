#include "FWCore/Scheduler/src/Carrier.h"

#include <array>

namespace septum::internal {

  namespace {
    constexpr std::size_t mostBetweenLooks = 64;
    /// One event in so many takes a slot, which times its modules. A prime, lest it keep step with a filter.
    constexpr std::uint64_t routeSamplingPeriod = 251;
  }  // namespace

  Carrier::Carrier(edm::StreamID id, Slot& stream, Runtime& runtime, Feed& feed, Dispatcher& dispatcher)
      : id_(id),
        stream_(stream),
        runtime_(runtime),
        feed_(feed),
        dispatcher_(dispatcher),
        firstStop_(dispatcher.firstStop()),
        copies_(runtime.schedule.copiesFor(id)),
        setup_(runtime.schedule.conditions, edm::Transition::Event),
        occasion_{Phase::Event, id} {
    turn_.arrivals.resize(dispatcher.laneCount());
    ended_.resize(dispatcher.laneCount());
  }

  Carrier::Next Carrier::advance(Boundary const& passed, bool pauseAfterEvent) {
    if (stage_ != Stage::Idle)
      return carry(pauseAfterEvent);
    using Order = Dispatcher::Order;
    Order const order = dispatcher_.assign(turn_, passed, stream_.driver());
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
    std::array<ProductStore*, mostBetweenLooks> stores;
    std::size_t count = 0;
    bool hasEnded = false;
    while (count < turn_.events.size() && !hasEnded && !isOverdue(count)) {
      auto const part = std::span(stores).first(std::min(nextLook_, turn_.events.size()) - count);
      for (std::size_t index = count; ProductStore*& store : part) {
        store = &turn_.events[index++]->store;
        store->index = id_;
      }
      std::size_t const filled = feed_.read(part, id_);
      hasEnded = filled < part.size();
      count += filled;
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
    if (stage_ == Stage::AwaitingEvent && !putDown(events[done], pauseAfterEvent))
      return stop(Stage::Paused, Next::Rest);
    if (stage_ == Stage::Paused)
      release(events[done]);
    done += std::exchange(stage_, Stage::Idle) != Stage::Idle;

    for (CallScope scope(nullptr, occasion_); done < count && !isOverdue(done); ++done) {
      Passenger* const passenger = events[done];
      if (done + 2 < count) {
        __builtin_prefetch(&events[done + 2]->stop);
        ProductStore const& next = events[done + 1]->store;
        __builtin_prefetch(&next.cells);
        __builtin_prefetch(&next.ordinal);
        __builtin_prefetch(&next.paths);
      }
      if (!turn_.batch && runtime_.failures.any()) [[unlikely]] {
        passenger->event.discard();
        turn_.ended.push_back(passenger);
      } else if (!(turn_.batch ? leaveBatch(*passenger, scope, done) : begin(*passenger, scope, pauseAfterEvent)))
          [[unlikely]] {
        return stop(Stage::AwaitingEvent, Next::Sleep);
      } else if (!putDown(passenger, pauseAfterEvent)) [[unlikely]] {
        return stop(Stage::Paused, Next::Rest);
      }
    }
    turn_.done = done;
    endTurn();
    return Next::Again;
  }

  bool Carrier::begin(Passenger& passenger, CallScope& scope, bool needsSlot) {
    ProductStore& store = passenger.store;
    store.index = id_;
    progress_.note(store, id_);
    bool const isTimed = runtime_.options.sharing == Sharing::WhenLong && store.ordinal % routeSamplingPeriod == 1;
    if (firstStop_ && !needsSlot && !isTimed) [[likely]]
      return follow(firstStop_, passenger, scope);
    if (isTimed)
      passenger.event.slot.timeNextEvent();
    passenger.stop = nullptr;
    passenger.event.begin(id_);
    return runSlot(passenger);
  }

  bool Carrier::leaveBatch(Passenger& passenger, CallScope& scope, std::size_t index) {
    LaunchedBatch* const batch = turn_.batch;
    passenger.batches.push_back(batch);
    passenger.store.index = id_;
    passenger.store.batch = {batch->state.get(), static_cast<unsigned>(turn_.position + index)};
    if (Stop const* const stop = passenger.stop) [[likely]] {
      if (!batch->failure && !runtime_.failures.any()) [[likely]]
        return follow(stop->next[1], passenger, scope);
      // The slot gets no further than the `Gather`.
      leaveRoute(*stop, passenger);
    }
    passenger.event.slot.leaveBatch(id_, batch->failure);
    return runSlot(passenger);
  }

  bool Carrier::follow(Stop const* stop, Passenger& passenger, CallScope& scope) {
    if (stop->kind == Stop::Kind::Call) {
      occasion_.id = passenger.store.identity.id();
      stream_.show(Phase::Event, occasion_.id);
    }
    while (stop->kind == Stop::Kind::Call && stop->node->care().load(std::memory_order_relaxed) == 0) {
      Node const& node = *stop->node;
      unsigned const module = stop->target;
      scope.enter(&node.ports.module->description);
      stream_.setActivity(module, Slot::Activity::InCall);
      try {
        edm::Event event(passenger.store, node.ports);
        stop = stop->next[node.process(*copies_[module], event, setup_)];
      } catch (...) {
        stream_.setActivity(module, Slot::Activity::None);
        thrown_ = std::current_exception();
        break;
      }
      stream_.setActivity(module, Slot::Activity::None);
    }
    scope.enter(nullptr);
    if (stop->kind != Stop::Kind::Gather && stop->kind != Stop::Kind::End) [[unlikely]]
      return leaveRoute(*stop, passenger);
    passenger.stop = stop;
    return true;
  }

  bool Carrier::leaveRoute(Stop const& stop, Passenger& passenger) {
    passenger.stop = nullptr;
    passenger.event.slot.takeOver(passenger.store, id_, stop.checkpoint, std::exchange(thrown_, nullptr));
    return runSlot(passenger);
  }

  bool Carrier::runSlot(Passenger& passenger) {
    passenger.carrier = stream_.driver();
    return passenger.event.slot.runInPlace();
  }

  bool Carrier::putDown(Passenger* passenger, bool pauseAfterEvent) {
    if (Stop const* const stop = passenger->stop) [[likely]] {
      if (stop->kind == Stop::Kind::Gather)
        turn_.arrivals[stop->target].push_back(passenger);
      else
        release(passenger);
    } else if (Step const* const gather = passenger->event.slot.awaitedBatch()) {
      turn_.arrivals[gather->target].push_back(passenger);
    } else {
      passenger->event.end();
      if (pauseAfterEvent)
        return false;
      release(passenger);
    }
    return true;
  }

  void Carrier::release(Passenger* passenger) {
    if (Stop const* const end = passenger->stop) [[likely]] {
      ProductStore& store = passenger->store;
      store.clearExtras();
      for (ProductPlace const& product : end->products)
        store.erase(product);
    } else {
      passenger->event.clear();
    }
    for (LaunchedBatch* const batch : passenger->batches) {
      Ended& ended = ended_[batch->lane];
      if (ended.batch != batch) [[unlikely]] {
        if (ended.batch)
          ended.batch->noteEnded(ended.count);
        ended = {batch, 0};
      }
      ++ended.count;
    }
    passenger->batches.clear();
    turn_.ended.push_back(passenger);
  }

  // A turn that takes far longer than planned is cut short, so that other streams can share what is left of it.
  bool Carrier::isOverdue(std::size_t done) {
    if (done < nextLook_) [[likely]]
      return false;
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
