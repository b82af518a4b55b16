#include "FWCore/Scheduler/src/Dispatcher.h"

#include <algorithm>
#include <mutex>

namespace septum::internal {

  using Kind = Task::Kind;

  Dispatcher::Dispatcher(Runtime& runtime, std::function<void()> onRest)
      : runtime_(runtime),
        program_(runtime.schedule.program),
        onRest_(std::move(onRest)),
        isLone_(runtime.options.threads == 1 && runtime.options.streams == 1 && program_.batched.empty()),
        events_(runtime.schedule),
        scopes_(runtime),
        reader_(runtime, scopes_.standInLumi()),
        isStreamFree_(runtime.options.streams, true),
        batchCosts_(program_.batched.size()) {
    for (auto const& module : runtime.schedule.modules)
      if (module->output || module->writesLeft >= 0)
        outputs_.push_back(module.get());
    for (unsigned const module : program_.batched)
      queues_.emplace_back(*runtime.schedule.modules[module]);
    for (unsigned step = 0; step < program_.followers.size(); ++step)
      if (program_.followers[step].step != Step::none)
        queueAt(step).shareSizeWith(queueAt(program_.followers[step].step));
  }

  void Dispatcher::start(std::size_t events) {
    std::unique_lock lock(mutex_);
    eventsAllowed_ = events;
    auto const worker = recruit();
    lock.unlock();
    worker ? worker->wake() : onRest_();
  }

  Dispatcher::Answer Dispatcher::exchange(Task& task, Waiter worker, bool isWoken, bool mayYield) {
    auto const now = Clock::now();
    std::unique_lock lock(mutex_);
    now_ = now;
    isRecruiting_ &= !isWoken;
    if (!absorb(task)) {
      task.kind = Kind::None;
      if (mayYield)
        return Answer::Yield;
      cutOverdue();
      Choice choice = choose(task.stream);
      if (choice.kind == Kind::None && awake_ == 1 && cutAtStandstill())
        choice = choose(task.stream);
      if (choice.kind == Kind::None) {
        asleep_.push_back(worker);
        bool const rests = --awake_ == 0 && launched_.empty();
        lock.unlock();
        if (rests)
          onRest_();
        return Answer::Sleep;
      }
      assign(task, choice);
    }
    task.started = now;
    auto const other = isBrief(task) ? std::nullopt : recruit();
    lock.unlock();
    if (other)
      other->wake();
    return Answer::Work;
  }

  void Dispatcher::takeBack(LaunchedBatch& batch) {
    auto const now = Clock::now();
    std::unique_lock lock(mutex_);
    now_ = now;
    absorbBatch(batch);
    // Its events may all have gone into another queue, and no worker be left to notice the standstill.
    if (awake_ == 0 && choose(0).kind == Kind::None)
      cutAtStandstill();
    auto const worker = recruit();
    lock.unlock();
    if (worker)
      worker->wake();
  }

  void Dispatcher::attend() {
    auto const now = Clock::now();
    std::unique_lock lock(mutex_);
    now_ = now;
    cutOverdue();
    auto const worker = recruit();
    lock.unlock();
    if (worker)
      worker->wake();
  }

  void Dispatcher::forEachAwaitedBatch(std::function<void(LaunchedBatch const&)> const& visit) {
    std::lock_guard const lock(mutex_);
    for (LaunchedBatch const& batch : launched_)
      if (batch.isAwaitingWork())
        visit(batch);
  }

  // One at a time: each wakes the next if there is still more to do.
  std::optional<Waiter> Dispatcher::recruit() {
    if (isRecruiting_ || asleep_.empty() || choose(0).kind == Kind::None)
      return {};
    isRecruiting_ = true;
    ++awake_;
    Waiter const worker = asleep_.back();
    asleep_.pop_back();
    return worker;
  }

  // What others wait for comes first, and what adds to the events in flight comes last.
  Dispatcher::Choice Dispatcher::choose(unsigned preferredStream) {
    auto const anyStream = freeStream(preferredStream, nullptr);
    if (!anyStream)
      return {};
    if (auto const transition = scopes_.due(isStreamFree_, inFlight_ == 0)) {
      bool const isOnStream = transition->stream != edm::StreamID::invalidStreamID();
      return {Kind::Transit, isOnStream ? transition->stream.value() : *anyStream, *transition};
    }
    if (!toLaunch_.empty())
      return {Kind::Launch, *anyStream};
    if (Lumi* const lumi = atLumi_.empty() ? nullptr : scopes_.openLumiOf(atLumi_.begin()->first))
      if (auto const stream = freeStream(preferredStream, lumi))
        return {Kind::Run, *stream, {}, &atLumi_, lumi};
    if (!ready_.empty())
      if (auto const stream = freeStream(preferredStream, ready_.begin()->second.lumi))
        return {Kind::Run, *stream, {}, &ready_};
    Lumi* const lumi = program_.lumis.enclosesReading ? scopes_.lumiBeingRead() : nullptr;
    if (auto const stream = mayRead() ? freeStream(preferredStream, lumi) : std::nullopt)
      return {Kind::Read, *stream, {}, nullptr, lumi};
    return {};
  }

  std::optional<unsigned> Dispatcher::freeStream(unsigned preferred, Lumi const* inside) const {
    auto const suits = [&](unsigned stream) {
      return isStreamFree_[stream] && (!inside || scopes_.isInside(stream, *inside));
    };
    if (suits(preferred))
      return preferred;
    for (unsigned stream = 0; stream < isStreamFree_.size(); ++stream)
      if (suits(stream))
        return stream;
    return {};
  }

  bool Dispatcher::mayRead() const {
    if (isReading_ || hasReadAll_ || eventsAllowed_ == 0)
      return false;
    std::size_t const limit = limitInFlight();
    auto const isFull = [](Module const* module) { return module->output && module->output->isFull(); };
    return inFlight_ < limit && !scopes_.holdsUpReading(limit + runtime_.options.streams) &&
           (inFlight_ == 0 || std::ranges::none_of(outputs_, isFull));
  }

  // By default every queue can fill, and each stream has one group or batch in hand and one on its way.
  std::size_t Dispatcher::limitInFlight() const {
    if (runtime_.options.eventsInFlight > 0)
      return runtime_.options.eventsInFlight;
    std::size_t inQueues = 0, largest = program_.firstBatch == Step::none ? sourceCost_.groupSize(isLone_) : 1;
    if (runtime_.options.sharing == Sharing::AtRandom)
      largest = largestRandomGroup;
    for (BatchQueue const& queue : queues_) {
      inQueues += queue.batchSize();
      largest = std::max(largest, queue.batchSize());
    }
    return inQueues + (2 * runtime_.options.streams + (queues_.empty() ? 0 : 2)) * largest;
  }

  void Dispatcher::assign(Task& task, Choice const& choice) {
    task.kind = choice.kind;
    task.stream = choice.stream;
    isStreamFree_[task.stream] = false;
    if (choice.kind == Kind::Transit) {
      scopes_.start(task.transition = choice.transition);
    } else if (choice.kind == Kind::Launch) {
      launched_.splice(launched_.end(), toLaunch_, toLaunch_.begin());
      task.batch = &launched_.back();
    } else if (choice.kind == Kind::Run) {
      assignGroup(task, *choice.from, choice.lumi);
    } else {
      assignReading(task);
      task.group.lumi = choice.lumi;
    }
  }

  void Dispatcher::assignGroup(Task& task, Groups& from, Lumi* lumi) {
    auto node = from.extract(from.begin());
    Group& whole = node.mapped();
    std::size_t const usual = groupSizeAfter(whole.step);
    // A small remainder is not worth a task of its own.
    std::size_t const count = whole.size() <= usual + usual / 2 ? whole.size() : usual;
    task.isAlone = usual == 1;
    task.isLight = costAfter(whole.step).isLight();
    task.fromStep = whole.step;
    task.readSeconds = 0;
    task.group = whole.takeFront(lumi ? std::min(count, whole.countBefore(lumi->endEvent)) : count);
    if (lumi) {
      task.group.lumi = lumi;
      lumi->entered += task.group.size();
    }
    if (whole.size() > 0) {
      node.key() = whole.firstOrdinal();
      from.insert(std::move(node));
    }
  }

  void Dispatcher::assignReading(Task& task) {
    isReading_ = true;
    std::size_t most = groupSizeAfter(Step::none);
    task.isAlone = most == 1;
    if (program_.firstBatch != Step::none) {
      BatchQueue const& queue = queueAt(program_.firstBatch);
      most = queue.batchSize() - std::min(queue.waiting(), queue.batchSize() - 1);
    } else if (!queues_.empty()) {
      most = std::min(most, queues_.front().batchSize());
    }
    // A service may keep what it learns while an event is read for the stream's next event.
    if (!reader_.givesRanges())
      most = runtime_.schedule.observers.ofSource ? 1 : std::min(most, events_.mostInCache());
    // A lone worker would gain nothing from more, and has to make a store for each.
    if (isLone_ && !reader_.givesRanges())
      most = std::min<std::size_t>(most, 128);
    // So that one thread reads no event beyond the last that is written.
    long long writesLeft = 0;
    for (Module const* output : outputs_)
      writesLeft = std::max(writesLeft, output->writesLeft.load(std::memory_order_relaxed));
    if (writesLeft > 0 && queues_.empty())
      most = std::min<std::size_t>(most, writesLeft);
    task.eventsToRead = std::min({most, eventsAllowed_, limitInFlight() - inFlight_});
  }

  CostEstimate& Dispatcher::costAfter(unsigned step) {
    if (step == Step::none)
      return sourceCost_;
    if (program_.steps[step].op == Op::EnterLumi)
      return lumiCost_;
    return batchCosts_[queueAt(step).module().batched->batchSettings.index];
  }

  std::size_t Dispatcher::groupSizeAfter(unsigned step) {
    if (runtime_.options.sharing == Sharing::Always)
      return 1;
    if (runtime_.options.sharing != Sharing::AtRandom)
      return costAfter(step).groupSize(isLone_);
    random_ = random_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return (random_ >> 63) == 0 ? 1 : 1 + (random_ >> 32) % largestRandomGroup;
  }

  bool Dispatcher::isBrief(Task const& task) {
    if (task.kind == Kind::Run)
      return costAfter(task.fromStep).isBrief(task.group.size());
    return task.kind == Kind::Transit && task.transition.store->branch == edm::InLumi && transitionCost_.isBrief(1);
  }

  bool Dispatcher::absorb(Task& task) {
    double const seconds = std::chrono::duration<double>(now_ - task.started).count();
    switch (task.kind) {
      case Kind::None:
        return false;
      case Kind::Transit:
        scopes_.finish(task.transition);
        transitionCost_.note(seconds, 1);
        break;
      case Kind::Launch:
        if (task.batch)
          absorbBatch(*task.batch);
        break;
      case Kind::Read:
        if (absorbReading(task, seconds))
          return true;
        break;
      case Kind::Run:
        if (task.eventsRun > 0)
          costAfter(task.fromStep).note(task.readSeconds + std::max(seconds, task.sharedSeconds), task.eventsRun);
        inFlight_ -= task.eventsEnded;
        ended_.store(eventsEnded() + task.eventsEnded, std::memory_order_relaxed);
        for (OrdinalSpan const& span : task.leftLumis)
          scopes_.noteLeft(span);
        for (Group& group : task.waiting)
          route(std::move(group));
        if (task.group.size() > 0)
          add(ready_, std::exchange(task.group, {}));
    }
    isStreamFree_[task.stream] = true;
    return false;
  }

  bool Dispatcher::absorbReading(Task& task, double seconds) {
    Group& group = task.group;
    isReading_ = false;
    hasReadAll_ = reader_.isFinished();
    for (Announcement const& announcement : task.announcements)
      scopes_.announce(announcement);
    task.announcements.clear();
    inFlight_ += group.size();
    eventsAllowed_ -= eventsAllowed_ == anyNumber ? 0 : group.size();

    if (group.size() == 0) {
      group.clear();
    } else if (program_.firstBatch != Step::none) {
      group.step = program_.firstBatch;
      enqueue(std::exchange(group, {}));
    } else if (program_.lumis.isEnteredFirst && !group.lumi) {
      add(atLumi_, std::exchange(group, {}));
    } else {
      if (group.lumi)
        group.lumi->entered += group.size();
      task.kind = Kind::Run;
      task.isLight = sourceCost_.isLight();
      task.fromStep = Step::none;
      // For a range, that is only the time spent waiting for the file.
      task.readSeconds = reader_.givesRanges() ? 0 : seconds;
      return true;
    }
    return false;
  }

  void Dispatcher::absorbBatch(LaunchedBatch& batch) {
    BatchQueue& queue = batch.queue;
    if (batch.isToBeHalved()) {
      auto firstHalf = batch.takeFirstHalf();
      makeBatch(queue, std::move(firstHalf));
      makeBatch(queue, std::move(batch.groups));
    } else {
      queue.learn(batch.usage, mostEventsForHost());
      batch.markArrivals();
      passOn(queue, std::move(batch.groups));
    }
    launched_.erase(std::ranges::find_if(launched_, [&](auto const& each) { return &each == &batch; }));
  }

  // Slow host modules would otherwise have hours of work in flight. What they cost is known only once events end.
  double Dispatcher::mostEventsForHost() const {
    constexpr double longestSeconds = 0.2;
    double slowest = std::max(lumiCost_.secondsEach(), 1e-9);
    for (CostEstimate const& cost : batchCosts_)
      slowest = std::max(slowest, cost.secondsEach());
    return std::min(longestSeconds / slowest, 8 * double(eventsEnded()));
  }

  void Dispatcher::passOn(BatchQueue const& from, std::vector<Group> groups) {
    auto const followerOf = [this](Group const& group) {
      Program::Follower const& follower = program_.followers[group.step];
      bool const goesOn = group.isInOrder && (follower.takesRanges || !group.isRange()) && !runtime_.failures.any();
      return goesOn ? follower.step : Step::none;
    };
    unsigned const next = followerOf(groups.front());
    bool const staysWhole =
        next != Step::none &&
        queueAt(next).module().batched->batchSettings.size == from.module().batched->batchSettings.size &&
        std::ranges::all_of(groups, [&](Group const& group) { return followerOf(group) == next; });
    for (Group& group : groups) {
      unsigned const follower = followerOf(group);
      if (follower != Step::none)
        group.step = follower;
      if (!staysWhole)
        follower == Step::none ? add(ready_, std::move(group)) : enqueue(std::move(group));
    }
    if (staysWhole)
      makeBatch(queueAt(next), std::move(groups));
  }

  void Dispatcher::add(Groups& groups, Group group) {
    std::uint64_t const ordinal = group.firstOrdinal();
    groups.emplace_hint(groups.end(), ordinal, std::move(group));
  }

  void Dispatcher::route(Group group) {
    program_.steps[group.step].op == Op::EnterLumi ? add(atLumi_, std::move(group)) : enqueue(std::move(group));
  }

  void Dispatcher::enqueue(Group group) {
    BatchQueue& queue = queueAt(group.step);
    queue.add(std::move(group), now_);
    while (queue.hasBatch())
      makeBatch(queue, queue.cut());
  }

  BatchQueue& Dispatcher::queueAt(unsigned step) {
    return queues_[runtime_.schedule.modules[program_.steps[step].module]->batched->batchSettings.index];
  }

  void Dispatcher::makeBatch(BatchQueue& queue, std::vector<Group> groups) {
    toLaunch_.emplace_back(runtime_, *this, queue, std::move(groups)).serial = ++batchesMade_;
  }

  void Dispatcher::cutOverdue() {
    for (BatchQueue& queue : queues_)
      while (queue.waiting() > 0 && queue.deadline() <= now_)
        makeBatch(queue, queue.cut());
  }

  // The earliest first, since its events may yet fill the later ones.
  bool Dispatcher::cutAtStandstill() {
    if (!launched_.empty())
      return false;
    BatchQueue* earliest = nullptr;
    for (BatchQueue& queue : queues_)
      if (queue.waiting() > 0 && (!earliest || queue.firstStep() < earliest->firstStep()))
        earliest = &queue;
    if (earliest)
      makeBatch(*earliest, earliest->cut());
    return earliest != nullptr;
  }

}  // namespace septum::internal
