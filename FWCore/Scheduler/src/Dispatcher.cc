#include "FWCore/Scheduler/src/Dispatcher.h"

#include <algorithm>

namespace septum::internal {

  using namespace std::chrono_literals;

  Dispatcher::Dispatcher(Runtime& runtime, Feed const& feed)
      : runtime_(runtime), feed_(feed), routes_(runtime), boundary_(feed.lastBoundary()) {
    for (unsigned const id : runtime.schedule.planFor(Phase::Event).batched) {
      ModuleState const& module = runtime.schedule.modules[id]->state;
      // A day is as good as for ever, and cannot overflow the clock.
      std::chrono::duration<double> const patience(std::clamp(module.batchSeconds, 0.0, 86400.0));
      lanes_.push_back({module.batchSize, std::chrono::duration_cast<Clock::duration>(patience)});
      largestBatch_ = std::max<std::size_t>(largestBatch_, module.batchSize);
      capacity_ += module.batchSize;
    }
    // Room for every lane to fill, for a batch in each thread's hands, and for as many again on the devices. Large
    // events make small batches, through the deadline, so limiting the launches also limits their memory.
    std::size_t const workers = std::min(runtime.options.threads, runtime.options.streams);
    launchLimit_ = workers + 2;
    capacity_ += (workers + launchLimit_) * largestBatch_;
    if (runtime.options.eventsInFlight > 0)
      capacity_ = runtime.options.eventsInFlight;
  }

  Dispatcher::Order Dispatcher::assign(Turn& turn, Boundary const& passed, Waiter stream) {
    std::unique_lock lock(mutex_);
    Boundary const* const before = boundary_.get();
    Order const order = choose(turn, passed);
    if (order == Order::Wait)
      idle_.push_back(stream);
    // Each stream that gets work wakes one more, for as long as there is some.
    unlockAndWake(lock, isOver_ || boundary_.get() != before ? idle_.size() : order != Order::Wait && hasWork());
    return order;
  }

  Dispatcher::Order Dispatcher::choose(Turn& turn, Boundary const& passed) {
    if (&passed != boundary_.get())
      return Order::PassBoundary;
    if (isOver_)
      return Order::Rest;
    cutOverdue();
    // Asked once, since an output's answer may change at any time.
    bool const canRead = mayRead();
    bool const isAtStandstill = !canRead && due_.empty() && ready_.empty() && turns_ == 0 && launches_ == 0;
    if (isAtStandstill && !cutLongestLane()) {
      // No event is in flight, so none was missing but for the end of the lumi.
      isLumiRead_ = false;
      isOver_ = feed_.lastBoundary() == boundary_;
      boundary_ = feed_.lastBoundary();
      return isOver_ ? Order::Rest : Order::PassBoundary;
    }

    if (!due_.empty()) {
      turn.batch = due_.front();
      due_.pop_front();
      ++launches_;
      return Order::Launch;
    }
    if (!ready_.empty()) {
      giveReady(turn);
      return Order::Carry;
    }
    if (!canRead)
      return Order::Wait;
    giveEmpty(turn);
    return Order::Read;
  }

  std::size_t Dispatcher::room() const {
    std::size_t const limit = isOneByOne_ ? 1 : capacity_;
    return limit - std::min(limit, inFlight());
  }

  bool Dispatcher::mayRead() const {
    if (isBeingRead_ || isLumiRead_ || launches_ >= launchLimit_ || room() == 0)
      return false;
    return inFlight() == 0 ||
           std::ranges::none_of(runtime_.schedule.planFor(Phase::Event).watchingEnds, [](Module const* output) {
             return output->maker.isFull && output->maker.isFull(output->copyFor(0));
           });
  }

  void Dispatcher::giveReady(Turn& turn) {
    Stretch& stretch = ready_.front();
    auto const left = std::span(stretch.events).subspan(stretch.taken);
    std::size_t const count =
        std::min(left.size(), stretch.batch ? lanes_[stretch.batch->lane].eventsPerTurn : newEventsPerTurn_);
    turn.events.assign(left.begin(), left.begin() + std::ptrdiff_t(count));
    turn.batch = stretch.batch;
    turn.position = static_cast<unsigned>(stretch.position + stretch.taken);
    stretch.taken += count;
    if (count == left.size())
      ready_.pop_front();
    ++turns_;
  }

  void Dispatcher::giveEmpty(Turn& turn) {
    std::size_t const count = std::min({room(), newEventsPerTurn_, largestBatch_});
    while (free_.size() < count)
      free_.push_back(passengers_.emplace_back(std::make_unique<Passenger>(runtime_)).get());
    // The last to be freed are likeliest to be in this processor's cache.
    turn.events.assign(free_.end() - std::ptrdiff_t(count), free_.end());
    free_.resize(free_.size() - count);
    turn.batch = nullptr;
    isBeingRead_ = true;
    ++turns_;
  }

  void Dispatcher::endReading(Turn& turn, std::size_t count, bool hasEnded) {
    std::unique_lock lock(mutex_);
    free_.insert(free_.end(), turn.events.begin() + std::ptrdiff_t(count), turn.events.end());
    turn.events.resize(count);
    isBeingRead_ = false;
    isLumiRead_ = hasEnded;
    unlockAndWake(lock, hasWork());
  }

  void Dispatcher::handIn(Turn& turn) {
    std::lock_guard const lock(mutex_);
    --turns_;
    free_.insert(free_.end(), turn.ended.begin(), turn.ended.end());
    turn.ended.clear();
    if (turn.done < turn.events.size())
      ready_.push_front({Passengers(turn.events.begin() + std::ptrdiff_t(turn.done), turn.events.end()), turn.batch,
                         static_cast<unsigned>(turn.position + turn.done)});

    Lane* const origin = turn.batch ? &lanes_[turn.batch->lane] : nullptr;
    if (turn.done > 0) {
      double const fitting = double(turn.done) * Turn::plannedSeconds / std::max(turn.seconds, 1e-9);
      (origin ? origin->eventsPerTurn : newEventsPerTurn_) = std::size_t(std::clamp(fitting, 1.0, 1e9));
    }
    for (unsigned index = 0; index < lanes_.size(); ++index) {
      Passengers& arrivals = turn.arrivals[index];
      // A batch that arrives whole has waited already, and needs no gathering on its device if it stays as it is.
      bool const isWhole =
          origin && arrivals.size() == turn.batch->events.size() && lanes_[index].batchSize <= origin->batchSize;
      if (!arrivals.empty())
        gather(index, arrivals, isWhole);
    }
  }

  void Dispatcher::gather(unsigned index, Passengers& arrivals, bool stayTogether) {
    Lane& lane = lanes_[index];
    // Enough for a batch of their own overtake the lane, while they are in this processor's cache. But not for ever,
    // since an output has to keep all that comes ahead of its turn.
    constexpr unsigned mostOvertakings = 16;
    // With one stream none overtakes, since users then expect the input's order.
    bool const keepsOrder = runtime_.options.streams == 1;
    if (keepsOrder && stayTogether)
      cut(index, lane.waiting, true);
    bool const overtake = stayTogether || arrivals.size() >= lane.batchSize;
    if (overtake && (lane.waiting.empty() || (!keepsOrder && ++lane.timesOvertaken <= mostOvertakings)))
      cut(index, arrivals, stayTogether);
    if (arrivals.empty())
      return;
    bool const startsAnew = lane.waiting.empty() || lane.waiting.size() + arrivals.size() >= lane.batchSize;
    lane.waiting.insert(lane.waiting.end(), arrivals.begin(), arrivals.end());
    arrivals.clear();
    cut(index, lane.waiting, false);
    if (startsAnew) {
      lane.deadline = Clock::now() + lane.patience;
      lane.timesOvertaken = 0;
    }
  }

  void Dispatcher::cut(unsigned index, Passengers& events, bool all) {
    auto const size = std::ptrdiff_t(lanes_[index].batchSize);
    auto first = events.begin();
    while (events.end() - first >= (all ? 1 : size)) {
      auto const last = first + std::min(size, events.end() - first);
      due_.push_back(new LaunchedBatch(*this, index, Passengers(first, last)));
      first = last;
    }
    events.erase(events.begin(), first);
  }

  void Dispatcher::cutOverdue() {
    for (unsigned index = 0; index < lanes_.size(); ++index)
      if (Lane& lane = lanes_[index]; !lane.waiting.empty() && Clock::now() >= lane.deadline)
        cut(index, lane.waiting, true);
  }

  // One at a time, since its events may go on to fill the others.
  bool Dispatcher::cutLongestLane() {
    auto const longest = std::ranges::max_element(lanes_, {}, [](Lane const& lane) { return lane.waiting.size(); });
    cut(static_cast<unsigned>(longest - lanes_.begin()), longest->waiting, true);
    return !due_.empty();
  }

  void Dispatcher::takeBack(LaunchedBatch& batch, From from) {
    Stretch stretch{batch.events, &batch, 0};
    std::unique_lock lock(mutex_);
    --launches_;
    ready_.push_back(std::move(stretch));
    unlockAndWake(lock, from == From::Outside);
  }

  void Dispatcher::takeBackInHalves(LaunchedBatch const& batch, From from) {
    auto const middle = batch.events.begin() + std::ssize(batch.events) / 2;
    std::unique_lock lock(mutex_);
    --launches_;
    due_.push_front(new LaunchedBatch(*this, batch.lane, Passengers(middle, batch.events.end())));
    due_.push_front(new LaunchedBatch(*this, batch.lane, Passengers(batch.events.begin(), middle)));
    unlockAndWake(lock, from == From::Outside);
  }

  Dispatcher::Clock::time_point Dispatcher::attendDeadlines() {
    std::unique_lock lock(mutex_);
    cutOverdue();
    auto const now = Clock::now();
    auto next = Clock::time_point::max();
    for (Lane const& lane : lanes_)
      next = std::min(next, lane.waiting.empty() ? now + lane.patience : lane.deadline);
    unlockAndWake(lock, !due_.empty());
    return std::max(next, now + 1ms);
  }

  std::vector<Slot const*> Dispatcher::slots() {
    std::lock_guard const lock(mutex_);
    std::vector<Slot const*> all;
    all.reserve(passengers_.size());
    for (auto const& passenger : passengers_)
      all.push_back(&passenger->event.slot);
    return all;
  }

  void Dispatcher::unlockAndWake(std::unique_lock<std::mutex>& lock, std::size_t count) {
    auto const first = idle_.end() - std::ptrdiff_t(std::min(count, idle_.size()));
    std::vector const woken(first, idle_.end());
    idle_.erase(first, idle_.end());
    lock.unlock();
    for (Waiter const& stream : woken)
      stream.wake();
  }

}  // namespace septum::internal
