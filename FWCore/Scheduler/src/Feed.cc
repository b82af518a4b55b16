#include "FWCore/Scheduler/src/Feed.h"

#include "FWCore/Scheduler/src/Signalled.h"

namespace septum::internal {

  Feed::Feed(Runtime& runtime)
      : runtime_(runtime),
        module_(runtime.schedule.source()),
        source_(static_cast<edm::InputSource&>(module_.copyFor(0))),
        isWatched_(!runtime.registry.preSourceEventSignal_.empty() ||
                   !runtime.registry.postSourceEventSignal_.empty()) {}

  std::uint64_t Feed::read(ProductStore& event) {
    occasion_.stream = edm::StreamID(event.index);
    occasion_.id = {};
    CallScope const call(&module_.state.description, occasion_);
    beingRead_.store(events_ + 1, std::memory_order_relaxed);
    std::uint64_t ordinal = 0;
    try {
      if (reachEvent()) {
        fill(event);
        ordinal = ++events_;
      }
    } catch (...) {
      fail(event);
    }
    beingRead_.store(0, std::memory_order_relaxed);
    return ordinal;
  }

  bool Feed::reachEvent() {
    for (;; hasNext_ = false) {
      if (isFinished_ || events_ == runtime_.options.maxEvents || runtime_.failures.any() ||
          runtime_.stopRequested.load(std::memory_order_relaxed) || !(hasNext_ || source_.nextEvent(next_))) {
        finish();
        return false;
      }
      Item const item = source_.itemType();
      bool const isSameLumi =
          lumi_ && lumi_->identity.run() == next_.run() && lumi_->identity.luminosityBlock() == next_.luminosityBlock();
      hasNext_ = !isSameLumi && addBoundaries(item);
      if (hasNext_ || item == Item::IsEvent)
        return !hasNext_;
    }
  }

  bool Feed::addBoundaries(Item item) {
    bool const isNewRun = !run_ || run_->identity.run() != next_.run();
    if (!isNewRun && item == Item::IsRun)
      return false;
    if (lumis_ == runtime_.options.maxLumis) {
      finish();
      return true;
    }
    end(lumi_);
    if (isNewRun) {
      end(run_);
      begin(run_, {next_.run(), 0, 0}, nullptr);
    }
    if (item != Item::IsRun) {
      begin(lumi_, {next_.run(), next_.luminosityBlock(), 0}, run_);
      ++lumis_;
    }
    return true;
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

  void Feed::begin(std::shared_ptr<Scope>& scope, edm::EventID const& id, std::shared_ptr<Scope> const& run) {
    scope = std::make_shared<Scope>(Scope{edm::EventAuxiliary(id, next_.time()), run});
    lastTime_ = next_.time();
    append(true, scope);
  }

  void Feed::end(std::shared_ptr<Scope>& scope) {
    if (!scope)
      return;
    scope->endTime = lastTime_;
    append(false, std::exchange(scope, nullptr));
  }

  void Feed::append(bool isBegin, std::shared_ptr<Scope> const& scope) {
    last_->next = std::make_shared<Boundary>(Boundary{isBegin, scope});
    last_ = last_->next;
  }

  void Feed::finish() {
    isFinished_ = true;
    end(lumi_);
    end(run_);
  }

}  // namespace septum::internal
