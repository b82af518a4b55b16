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
    Occasion occasion{Phase::Event, edm::StreamID(event.index)};
    std::uint64_t ordinal = 0;
    beingRead_.store(events_ + 1, std::memory_order_relaxed);
    try {
      ordinal = readOrThrow(event, occasion);
    } catch (...) {
      std::vector context = {"Reading from " + describe(module_.state.description)};
      if (occasion.id != edm::EventID())
        context.push_back("Processing " + describe(occasion));
      runtime_.failures.record(std::current_exception(), context);
      runtime_.schedule.catalog.clear(event);
      finish();
    }
    beingRead_.store(0, std::memory_order_relaxed);
    return ordinal;
  }

  std::uint64_t Feed::readOrThrow(ProductStore& event, Occasion& occasion) {
    using Item = edm::InputSource::ItemType;
    CallScope const call(&module_.state.description, occasion);
    for (;; hasNext_ = false) {
      if (isFinished_ || events_ == runtime_.options.maxEvents || runtime_.failures.any() ||
          runtime_.stopRequested.load(std::memory_order_relaxed) || !(hasNext_ || source_.nextEvent(next_)))
        break;
      hasNext_ = true;
      Item const item = source_.itemType();
      bool const isNewRun = !run_ || run_->identity.run() != next_.run();
      bool const isNewLumi =
          item != Item::IsRun && (isNewRun || !lumi_ || lumi_->identity.luminosityBlock() != next_.luminosityBlock());

      if (isNewRun || isNewLumi) [[unlikely]] {
        if (lumis_ == runtime_.options.maxLumis)
          break;
        end(lumi_);
        if (isNewRun) {
          end(run_);
          begin(run_, {next_.run(), 0, 0}, nullptr);
        }
        if (isNewLumi) {
          begin(lumi_, {next_.run(), next_.luminosityBlock(), 0}, run_);
          ++lumis_;
        }
        return 0;
      }
      if (item == Item::IsEvent) {
        hasNext_ = false;
        occasion.id = next_.id();
        fill(event);
        return ++events_;
      }
    }
    finish();
    return 0;
  }

  void Feed::fill(ProductStore& store) {
    store.identity = next_;
    store.parent = lumi_->store;
    lastTime_ = next_.time();
    edm::Event event(store, module_.state);
    auto const read = [&] { source_.readEvent(event); };
    if (isWatched_) [[unlikely]]
      signalled(runtime_.registry.preSourceEventSignal_, runtime_.registry.postSourceEventSignal_, read,
                event.streamID());
    else
      read();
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
