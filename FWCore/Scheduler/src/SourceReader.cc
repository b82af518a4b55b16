#include "FWCore/Scheduler/src/SourceReader.h"

#include "FWCore/Engine/interface/RunBreak.h"
#include "FWCore/Planner/interface/Signalled.h"

namespace septum::internal {

  SourceReader::SourceReader(Runtime& runtime, ProductStore& standInLumi)
      : runtime_(runtime),
        plan_(runtime.schedule.program.lumis),
        module_(runtime.schedule.source()),
        source_(runtime.source),
        ranges_(dynamic_cast<RangeSource*>(&source_)),
        standInLumi_(standInLumi),
        maxEvents_(runtime.options.maxEvents < 0 ? ~std::uint64_t{0} : runtime.options.maxEvents) {
    for (auto const& module : runtime.schedule.modules)
      if (module->output)
        outputs_.push_back(module->output);
  }

  void SourceReader::read(Task& task, SpareEvents& spare) {
    phaseContext_.stream = edm::StreamID(task.stream);
    CallScope const call(&module_.description(), phaseContext_);
    isReading_.store(true, std::memory_order_relaxed);
    try {
      std::size_t const most = std::min<std::uint64_t>(task.eventsToRead, maxEvents_ - eventsRead());
      if (failure_ || most == 0 || runtime_.failures.any() || runtime_.stopRequested || runtime_.areOutputsAtLimit)
        finish(task);
      else if (ranges_)
        readRange(task, most);
      else
        readSingly(task, spare, most);
    } catch (...) {
      std::vector context = {"Reading from " + describe(module_.description())};
      if (phaseContext_.subject)
        context.push_back("Processing " + describe(phaseContext_));
      failure_ = withContext(std::current_exception(), context);
      phaseContext_.subject = nullptr;
      if (task.group.size() == 0)
        finish(task);
    }
    isReading_.store(false, std::memory_order_relaxed);
  }

  void SourceReader::readSingly(Task& task, SpareEvents& spare, std::size_t most) {
    auto& events = task.group.events;
    std::uint64_t const before = eventsRead();
    auto const giveBackUnused = [&] {
      std::size_t const count = eventsRead() - before;
      spare.giveBack(std::span(events).subspan(count));
      events.resize(count);
    };
    if (!reachEvent(task))
      return;
    spare.take(most, events);
    try {
      runtime_.schedule.observers.ofSource ? fillStores<true>(task) : fillStores<false>(task);
    } catch (...) {
      if (phaseContext_.subject)
        runtime_.schedule.catalog.clear(*events[eventsRead() - before]);
      giveBackUnused();
      throw;
    }
    giveBackUnused();
  }

  template <bool isWatched>
  void SourceReader::fillStores(Task& task) {
    edm::InputSource& source = source_;
    std::atomic<unsigned> const& tick = runtime_.tick;
    unsigned const firstTick = tick.load(std::memory_order_relaxed), stream = task.stream;
    ProductStore* const lumi = task.group.lumi ? task.group.lumi->store : &standInLumi_;
    Ports const& ports = module_.ports();
    std::uint64_t ordinal = eventsRead();
    for (auto place = task.group.events.begin(), end = task.group.events.end();;) {
      ProductStore& store = **place;
      store.identity.set(next_);
      store.lumiBeginTime = lumiBeginTime_;
      store.ordinal = ++ordinal;
      store.index = stream;
      store.parent = lumi;
      phaseContext_.subject = &store.identity;
      edm::Event event(store, ports);
      if constexpr (isWatched)
        readWatched(event);
      else
        source.readEvent(event);
      phaseContext_.subject = nullptr;
      events_.store(ordinal, std::memory_order_relaxed);
      bool const goesOn = ++place != end && firstTick == tick.load(std::memory_order_relaxed);
      bool const hasNext = goesOn && source.nextEvent(next_);
      // Most events are in the lumi of the one before.
      if (hasNext && source.itemType() == Item::IsEvent && isInSameLumi()) [[likely]]
        continue;
      lastTime_ = store.identity.time();
      if (goesOn && !hasNext)
        finish(task);
      if (hasNext)
        isItemWaiting_ = true;
      if (!hasNext || !reachEvent(task))
        return;
    }
  }

  void SourceReader::readWatched(edm::Event& event) {
    signalled(
        runtime_.registry.preSourceEventSignal_, runtime_.registry.postSourceEventSignal_,
        [&] { source_.readEvent(event); }, event.streamID());
  }

  void SourceReader::readRange(Task& task, std::size_t most) {
    Group& group = task.group;
    group.firstInRange = eventsRead() + 1;
    while (group.size() < most && reachEvent(task)) {
      bool const heedsLumis = plan_.isTracked || runtime_.options.maxLumis >= 0 || !conditionsHoldForRun_;
      auto const within = heedsLumis ? RangeSource::Within::Lumi : RangeSource::Within::Run;
      bool const mayJoin = !group.isRange() || group.lumiBeginTime == lumiBeginTime_ || ranges_->bindsLumiBeginTimes();
      unsigned const added = mayJoin ? ranges_->extend(group.range, most - group.size(), within, next_) : 0;
      if (added == 0) {
        isItemWaiting_ = true;
        return;
      }
      group.lumiBeginTime = lumiBeginTime_;
      lastTime_ = next_.time();
      lumi_ = next_.luminosityBlock();
      events_.store(eventsRead() + added, std::memory_order_relaxed);
      // To look for more could mean waiting for the file, while these events could be running.
      if (group.range.first + group.range.count == group.range.block->size())
        return;
    }
  }

  bool SourceReader::reachEvent(Task& task) {
    for (;;) {
      if (isItemWaiting_) [[unlikely]] {
        isItemWaiting_ = false;
      } else if (!source_.nextEvent(next_)) [[unlikely]] {
        finish(task);
        return false;
      }
      Item const item = source_.itemType();
      if (!(isInLumi_ && isInSameLumi()) && !crossBoundary(task, item)) [[unlikely]] {
        isItemWaiting_ = true;
        return false;
      }
      if (item == Item::IsEvent) [[likely]]
        return true;
      // A source may give empty lumis without end.
      if (task.announcements.size() > 2 * task.eventsToRead + 64)
        return false;
    }
  }

  // False if reading must pause. The same item then comes here again.
  bool SourceReader::crossBoundary(Task& task, Item item) {
    using Kind = Announcement::Kind;
    if (isRunBreak(item, next_)) {
      endLumi(task);
      endRun(task);
      return true;
    }
    bool const isNewRun = !isInRun_ || next_.run() != run_;
    if (!isNewRun && item == Item::IsRun)
      return true;
    if (lumis_ == runtime_.options.maxLumis) {
      finish(task);
      return false;
    }
    endLumi(task);
    if (isNewRun) {
      endRun(task);
      isInRun_ = true;
      conditionsHoldForRun_ = hasNewConditions_ = false;
      run_ = next_.run();
      lastTime_ = next_.time();
      announce(task, Kind::BeginRun, {run_, 0, 0}, lastTime_);
      return false;
    }
    if (!conditionsHoldForRun_) {
      // They change only while reading pauses.
      Conditions const& conditions = runtime_.schedule.conditions;
      edm::EventID const lumi(run_, next_.luminosityBlock(), 0);
      if (!std::exchange(hasNewConditions_, false) && !conditions.holdsAt({lumi, next_.time()})) {
        hasNewConditions_ = true;
        announce(task, Kind::NewConditions, lumi, next_.time());
        return false;
      }
      conditionsHoldForRun_ = conditions.holdsThroughout(run_);
    }
    beginLumi(task);
    return !plan_.enclosesReading;
  }

  void SourceReader::beginLumi(Task& task) {
    isInLumi_ = true;
    ++lumis_;
    lumi_ = next_.luminosityBlock();
    lumiBeginTime_ = lastTime_ = next_.time();
    if (!plan_.isTracked)
      return;
    announce(task, Announcement::Kind::BeginLumi, {run_, lumi_, 0}, lastTime_);
    for (OrderedOutput* output : outputs_)
      output->lumiAnnounced(eventsRead() + 1);
  }

  void SourceReader::endLumi(Task& task) {
    if (std::exchange(isInLumi_, false) && plan_.isTracked)
      announce(task, Announcement::Kind::EndLumi, {}, lastTime_);
  }

  void SourceReader::endRun(Task& task) {
    if (std::exchange(isInRun_, false))
      announce(task, Announcement::Kind::EndRun, {}, lastTime_);
  }

  void SourceReader::announce(Task& task, Announcement::Kind kind, edm::EventID const& id, edm::Timestamp time) const {
    task.announcements.push_back({kind, edm::EventAuxiliary(id, time), eventsRead() + 1});
  }

  void SourceReader::finish(Task& task) {
    if (failure_)
      runtime_.failures.record(std::exchange(failure_, nullptr));
    if (!std::exchange(isFinished_, true) && ranges_)
      ranges_->noteProcessed({0, eventsRead(), true});
    endLumi(task);
    endRun(task);
  }

}  // namespace septum::internal
