#include "FWCore/Scheduler/src/Feed.h"

#include <limits>

#include "FWCore/Scheduler/src/Shard.h"
#include "FWCore/Scheduler/src/Signalled.h"

namespace septum::internal {

  Feed::Feed(Runtime& runtime)
      : runtime_(runtime),
        module_(runtime.schedule.source()),
        source_(static_cast<edm::InputSource&>(module_.copyFor(0))),
        isWatched_(!runtime.registry.preSourceEventSignal_.empty() || !runtime.registry.postSourceEventSignal_.empty()),
        events_(runtime.options.shard.empty() ? 0 : -1),
        maxEvents_(runtime.options.maxEvents < 0 ? std::numeric_limits<long long>::max() : runtime.options.maxEvents) {}

  Feed::~Feed() = default;

  bool Feed::read(ProductStore& event) {
    occasion_.stream = edm::StreamID(event.index);
    CallScope const call(&module_.state.description, occasion_);
    bool const isFilled = readNext(event);
    beingRead_.store(0, std::memory_order_relaxed);
    return isFilled;
  }

  std::size_t Feed::read(std::span<ProductStore* const> events, edm::StreamID stream) {
    occasion_.stream = stream;
    CallScope const call(&module_.state.description, occasion_);
    std::size_t count = 0;
    while (count < events.size() && readNext(*events[count]))
      ++count;
    beingRead_.store(0, std::memory_order_relaxed);
    return count;
  }

  bool Feed::readNext(ProductStore& event) {
    occasion_.id = {};
    beingRead_.store(events_ + 1, std::memory_order_relaxed);
    try {
      if ((events_ >= 0 || reachShard(event)) && reachEvent()) {
        fill(event);
        eventsRead_.store(++events_, std::memory_order_relaxed);
        return true;
      }
    } catch (...) {
      fail(event);
    }
    return false;
  }

  bool Feed::reachEvent() {
    for (;;) {
      bool const isWaiting = std::exchange(isItemWaiting_, false);
      if (isFinished_ || isInterrupted() || events_ == maxEvents_ || !(isWaiting || source_.nextEvent(next_))) {
        reachEnd();
        return false;
      }
      Item const item = source_.itemType();
      bool const isSameLumi =
          lumi_ && lumi_->identity.run() == next_.run() && lumi_->identity.luminosityBlock() == next_.luminosityBlock();
      if (!isSameLumi && addBoundaries(item)) {
        isItemWaiting_ = true;
        return false;
      }
      if (item == Item::IsEvent)
        return true;
    }
  }

  bool Feed::reachShard(ProductStore& scratch) {
    if (!shard_) {
      beingRead_.store(0, std::memory_order_relaxed);
      shard_ = std::make_unique<Shard>(runtime_);
      events_ = -shard_->start();
      maxEvents_ = shard_->maxEvents();
    }
    bool const mustRead = !source_.canSkipReading();
    for (std::uint64_t ordinal = 1; events_ < 0; ++events_, ++ordinal) {
      beingRead_.store(ordinal, std::memory_order_relaxed);
      if (!reachEvent())
        return false;
      lastTime_ = next_.time();
      if (mustRead) {
        fill(scratch);
        scratch.clearExtras();
        scratch.eraseOutputs(module_.state.ports);
      }
    }
    return true;
  }

  bool Feed::addBoundaries(Item item) {
    Boundary const* const before = last_.get();
    bool const isNewRun = !run_ || run_->identity.run() != next_.run();
    if (!isNewRun && item == Item::IsRun)
      return false;
    if (lumis_ == runtime_.options.maxLumis) {
      reachEnd();
      return true;
    }
    end(lumi_, lumis_);
    if (isNewRun) {
      end(run_, runs_);
      begin(run_, ++runs_, {next_.run(), 0, 0}, nullptr);
      // A hidden lumi begins at once, so a stream must begin its run first.
      if (events_ < 0 && last_.get() != before)
        return true;
    }
    if (item != Item::IsRun)
      begin(lumi_, ++lumis_, {next_.run(), next_.luminosityBlock(), 0}, run_);
    return last_.get() != before;
  }

  void Feed::fill(ProductStore& store) {
    occasion_.id = next_.id();
    store.identity = next_;
    store.ordinal = events_ + 1;
    store.parent = lumi_->store;
    lastTime_ = next_.time();
    edm::Event event(store, module_.state.ports);
    auto const read = [&] { source_.readEvent(event); };
    if (isWatched_) [[unlikely]]
      signalled(runtime_.registry.preSourceEventSignal_, runtime_.registry.postSourceEventSignal_, read,
                event.streamID());
    else
      read();
  }

  void Feed::fail(ProductStore& event) {
    std::vector context = {"Reading from " + describe(module_.state.description)};
    if (occasion_.id != edm::EventID())
      context.push_back("Processing " + describe(occasion_));
    runtime_.failures.record(std::current_exception(), context);
    runtime_.schedule.catalog.clear(event);
    finish();
  }

  void Feed::begin(std::shared_ptr<Scope>& scope,
                   long long ordinal,
                   edm::EventID const& id,
                   std::shared_ptr<Scope> const& run) {
    scope = std::make_shared<Scope>(Scope{edm::EventAuxiliary(id, next_.time()), run});
    lastTime_ = next_.time();
    if (shard_ && shard_->hides(*scope, ordinal))
      shard_->beginHidden(*scope, events_);
    else
      append(true, scope);
  }

  void Feed::end(std::shared_ptr<Scope>& scope, long long ordinal) {
    if (!scope)
      return;
    scope->endTime = lastTime_;
    if (!shard_ || !shard_->hides(*scope, ordinal))
      append(false, scope);
    scope.reset();
  }

  void Feed::append(bool isBegin, std::shared_ptr<Scope> const& scope) {
    last_->next = std::make_shared<Boundary>(Boundary{isBegin, scope});
    last_ = last_->next;
  }

  void Feed::reachEnd() {
    if (shard_ && !isFinished_ && !isInterrupted())
      shard_->end(events_);
    finish();
  }

  void Feed::finish() {
    if (auto* const seekable = isFinished_ ? nullptr : dynamic_cast<Seekable*>(&source_))
      seekable->noteProcessed(shard_ ? shard_->processed(events_) : ProcessedEvents{0, eventsRead(), true});
    isFinished_ = true;
    end(lumi_, lumis_);
    end(run_, runs_);
  }

}  // namespace septum::internal
