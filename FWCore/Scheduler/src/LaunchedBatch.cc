#include "FWCore/Scheduler/src/LaunchedBatch.h"

#include <x86intrin.h>

#include <optional>

#include "FWCore/Engine/interface/BatchAttempt.h"
#include "FWCore/Planner/interface/Signalled.h"
#include "FWCore/Scheduler/interface/SignalStack.h"
#include "FWCore/Scheduler/src/Dispatcher.h"

namespace septum::internal {

  namespace {
    double secondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }
  }  // namespace

  LaunchedBatch::LaunchedBatch(Runtime& runtime, Dispatcher& dispatcher, BatchQueue& from, std::vector<Group> members)
      : queue(from),
        groups(std::move(members)),
        runtime_(runtime),
        dispatcher_(dispatcher),
        setup_(runtime.schedule.conditions, edm::Transition::Event) {
    result_->module = queue.module().id();
    result_->index = queue.module().batched->batchSettings.index;
    for (Group const& group : groups)
      usage.events += group.size();
  }

  void LaunchedBatch::launch(CallContext& context, PhaseContext& phaseContext, SpareEvents& spare) {
    launched_ = Clock::now();
    spare_ = &spare;
    stream_ = phaseContext.stream;
    describeParts();
    // The watchdog sees only the calls of workers.
    isAwaitingWork_.store(isElsewhere_, std::memory_order_release);
    // This hold keeps the batch from completing before the module has returned.
    hold();
    // Once the job has failed, the events only have to be wound up.
    if (!runtime_.failures.any()) {
      phaseContext.subject = &subject_;
      context.module = &queue.module().description();
      call();
      context.module = nullptr;
    }
    if (briefLoan_) {
      unbind(*briefLoan_);
      spare.giveBack(*briefLoan_);
    }
    usage.launchSeconds = secondsSince(launched_);
  }

  bool LaunchedBatch::letGo() {
    isAwaitingWork_.store(true, std::memory_order_release);
    if (!releaseQuietly())
      return false;
    finish();
    return true;
  }

  void LaunchedBatch::launchElsewhere(edm::StreamID stream) {
    provideSignalStack();
    isElsewhere_ = true;
    {
      GuestThreads::Visit const visit(runtime_.guests);
      PhaseContext phaseContext{Phase::Event, stream};
      CallContext context{nullptr, &phaseContext};
      CallScope const scope(context);
      SpareEvents spare(dispatcher_.events());
      std::uint64_t const started = __rdtsc();
      launch(context, phaseContext, spare);
      runtime_.ticksElsewhere[queue.module().id()] += std::max<std::uint64_t>(__rdtsc(), started) - started;
      spare.giveAllToPool();
    }
    if (letGo())
      dispatcher_.takeBack(*this);
  }

  void LaunchedBatch::describeParts() {
    std::size_t withStores = 0;
    for (Group const& group : groups)
      withStores += group.stores().size();
    stores_.reserve(withStores);
    usage.bytes = withStores * bytesOfEvent(runtime_.schedule);

    for (Group const& group : groups) {
      BatchPart& part = parts_.emplace_back(BatchPart{static_cast<unsigned>(group.size())});
      if (group.isRange()) {
        part.block = group.range.block.get();
        part.firstInBlock = group.range.first;
      } else {
        part.stores = stores_.data() + stores_.size();
        stores_.insert(stores_.end(), group.stores().begin(), group.stores().end());
      }
      for (auto const& [batch, first] : group.arrivals)
        part.earlier.push_back({batch->state.get(), first});
    }

    BatchPart const& first = parts_.front();
    if (auto const& block = groups.front().range.block)
      block->identify(subject_, first.block ? first.firstInBlock : first.stores[0]->positionInOrigin);
    else
      subject_.set(first.stores[0]->identity.whole());
  }

  void LaunchedBatch::call() {
    Module const& module = queue.module();
    Batch batch(parts_, module.ports(), setup_, this);
    std::optional<BatchAttempt> attempt;
    if (runtime_.options.survivesExceptions && usage.events > 1)
      attempt.emplace();
    bool hasReturned = false;
    auto const action = [&] {
      module.batched->launchBatch(batch, edm::WaitingTaskHolder(*this));
      hasReturned = true;
    };
    try {
      signalled(runtime_.registry.preModuleBatchSignal_, runtime_.registry.postModuleBatchSignal_, action,
                module.description(), static_cast<unsigned>(usage.events));
    } catch (...) {
      result_->failure = withContext(std::current_exception());
      // If the job goes on, only the events that cause it may be lost, whichever others share their batch.
      isToBeHalved_ = !hasReturned && usage.events > 1 &&
                      runtime_.options.reactionTo(asException(result_->failure).category()) != Reaction::StopJob;
    }
    try {
      if (attempt)
        attempt->end(isToBeHalved_, module.label());
    } catch (...) {
      // Some of its additions are lost, so the job may not go on.
      runtime_.failures.record(std::current_exception(), {"Ending a batch of " + describe(module.description())});
    }
    result_->state = std::move(batch.state);
    usage.bytes += batch.bytes;
  }

  ProductStore& LaunchedBatch::lend(std::size_t part, unsigned position, bool isBrief) {
    if (!isBrief) {
      loans_.resize(parts_.size());
      loans_[part].resize(parts_[part].size);
    }
    InFlightEvent*& loan = isBrief ? briefLoan_ : loans_[part][position];
    if (loan && !isBrief)
      return *loan;
    if (loan)
      unbind(*loan);
    else
      loan = &spare_->take();
    bind(*loan, part, position);
    return *loan;
  }

  void LaunchedBatch::bind(InFlightEvent& event, std::size_t part, unsigned position) {
    Group const& group = groups[part];
    event.index = stream_;
    group.prepare(event, position, dispatcher_.standInLumi());
    group.range.block->bind(event, group.range.first + position);
    group.range.block->bindLateProducts(event);
  }

  void LaunchedBatch::unbind(InFlightEvent& event) const {
    event.clearExtras();
    event.block().unbind(event, true);
  }

  void LaunchedBatch::completed() noexcept {
    finish();
    dispatcher_.takeBack(*this);
  }

  void LaunchedBatch::finish() {
    usage.seconds = secondsSince(launched_);
    if (result_->state)
      usage.bytes += result_->state->laterBytes;
    for (auto& loans : loans_) {
      std::erase(loans, nullptr);
      for (InFlightEvent* event : loans)
        unbind(*event);
      usage.bytes += loans.size() * bytesOfEvent(runtime_.schedule);
      dispatcher_.events().takeAll(loans);
    }
    std::exception_ptr& failure = result_->failure;
    if (std::exception_ptr const outside = takeFailure(); failure || outside)
      failure = withContext(failure ? failure : outside,
                            {"Working on a batch of " + std::to_string(usage.events) +
                             (usage.events == 1 ? " event" : " events, any of which may be the cause")});
    // Here, where no lock is held.
    if (isToBeHalved_)
      result_->state.reset();
  }

  std::vector<Group> LaunchedBatch::takeFirstHalf() {
    std::vector<Group> half;
    std::size_t left = usage.events / 2;
    for (auto group = groups.begin(); left > 0; ++group)
      left -= half.emplace_back(group->takeFront(left)).size();
    std::erase_if(groups, [](Group const& group) { return group.size() == 0; });
    return half;
  }

  void LaunchedBatch::markArrivals() {
    unsigned first = 0;
    for (Group& group : groups) {
      group.arrivals.push_back({result_, first});
      group.isInOrder &= !result_->failure;
      first += static_cast<unsigned>(group.size());
    }
    // So that a worker is the last to hold it.
    result_.reset();
  }

}  // namespace septum::internal
