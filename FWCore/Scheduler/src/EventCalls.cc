#include <x86intrin.h>

#include <algorithm>

#include "FWCore/Engine/interface/StagedModule.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Planner/interface/Signalled.h"
#include "FWCore/Scheduler/src/OpenCall.h"

namespace septum::internal {

  namespace {
    /// Near enough to tell long calls from short ones. Reports use the true rate.
    constexpr double ticksPerSecond = 2.5e9;
    /// Handing a call to another thread costs a few microseconds, which is about 1% of this.
    constexpr double longSeconds = 200e-6;

    StagedModule const* asStaged(Module const& module) { return dynamic_cast<StagedModule const*>(module.async); }
  }  // namespace

  double EventRunner::secondsInCalls() const { return shares_ ? double(ticksInCalls_) / ticksPerSecond : 0; }

  Step const* EventRunner::call(InFlightEvent& event, Step const* step) {
    Mark const mark = event.marks[step->module];
    if (checksOrder(event) && (mark == Mark::Busy || !hasInputs(event, step->module))) {
      putOff(event, step);
      return step + 1;
    }
    Module& module = *runtime_.schedule.modules[step->module];
    bool const isEventMethod = mark == step->mark;
    if (!event.batchFailures.empty()) [[unlikely]] {
      auto const found = std::ranges::find(event.batchFailures, step->module, [](auto& each) { return each.first; });
      if (found != event.batchFailures.end()) {
        settle(event, *step, {.thrown = found->second});
        event.batchFailures.erase(found);
        return step + 1;
      }
    }
    bool const takes = isEventMethod && (step->care() & groupCare_ & Step::takesResources) != 0;
    if (takes && !takeResources(event, *step)) {
      putOff(event, step);
      return step + 1;
    }
    if (event.flags.hasFailures || (step->care() & Step::hasWriteLimit) != 0) [[unlikely]] {
      if (Mark const refused = refusal(event, module, isEventMethod); refused != Mark::Idle) {
        if (takes)
          runtime_.resources.giveAll(module);
        // The event's end counts every module that is done, but this one has not run.
        if (tally)
          --tally->modules[step->module][refused];
        finishCarefully(event, *step, refused);
        return step + 1;
      }
    }

    if (!isEventMethod && module.batched) {
      // Whatever is under way may need this stream when it is done.
      if (!hasOpenCalls())
        return stopAtQueue(event, step);
    } else if (shares_ && isWorthSharing(step->module)) {
      if (heldBack_)
        callElsewhere(*heldBack_);
      heldBack_ = &openCall(event, *step);
      heldBack_->kind = isEventMethod ? OpenCall::Kind::EventMethod : OpenCall::Kind::Acquire;
      noteHalfDone(event, step->module);
    } else {
      callHere(event, *step, !isEventMethod);
      if (event.marks[step->module] != Mark::Busy)
        return isDone(event.marks[step->module]) ? step + 1 : step;
    }
    putOff(event, step);
    return step + 1;
  }

  Mark EventRunner::refusal(InFlightEvent const& event, Module& module, bool isEventMethod) {
    auto const hasFailed = [&](unsigned producer) { return event.marks[producer] == Mark::Failed; };
    if (event.flags.isAborted ||
        (!module.runsDespiteFailures && std::ranges::any_of(program_.needs[module.id()].producers, hasFailed)))
      return Mark::Failed;
    if (!isEventMethod || module.writesLeft < 0)
      return Mark::Idle;
    if (module.writesLeft == 0) {
      if (module.output)
        module.output->eventsTurnedAway();
      return Mark::NotRun;
    }
    if (--module.writesLeft == 0 && --runtime_.outputsBelowLimit == 0)
      runtime_.areOutputsAtLimit = true;
    return Mark::Idle;
  }

  void EventRunner::noteHalfDone(InFlightEvent& event, unsigned module) {
    event.marks[module] = Mark::Busy;
    if (std::ranges::find(halfDone_, module) == halfDone_.end())
      halfDone_.push_back(module);
  }

  void EventRunner::finishCarefully(InFlightEvent& event, Step const& step, Mark mark) {
    finish(event, step, mark);
    hasProgressed_ = true;
    if (!halfDone_.empty())
      std::erase(halfDone_, step.module);
  }

  EventRunner::OpenCall& EventRunner::openCall(InFlightEvent& event, Step const& step) {
    auto& call = openCalls_[step.module];
    if (!call)
      call = std::make_unique<OpenCall>(*this, step.module);
    call->event = &event;
    call->step = &step;
    return *call;
  }

  bool EventRunner::takeResources(InFlightEvent& event, Step const& step) {
    OpenCall& call = openCall(event, step);
    if (runtime_.resources.takeAll(*runtime_.schedule.modules[step.module], call.resourcesTaken, call.waiter))
      return true;
    call.kind = OpenCall::Kind::Resource;
    call.markBefore = event.marks[step.module];
    noteHalfDone(event, step.module);
    ++awaited_;
    return false;
  }

  bool EventRunner::isWorthSharing(unsigned module) {
    switch (runtime_.options.sharing) {
      case Sharing::Always:
        return true;
      case Sharing::AtRandom:
        return (drawRandom() >> 63) == 1;
      default:
        return runtime_.isLong[module].load(std::memory_order_relaxed) &&
               (hasOpenCalls() || runtime_.pool.hasIdleThreads());
    }
  }

  void EventRunner::callHere(InFlightEvent& event, Step const& step, bool acquires) {
    if (!acquires)
      return settle(event, step, perform(step, event, context_, nullptr));
    OpenCall& call = openCall(event, step);
    call.kind = OpenCall::Kind::Acquire;
    // This hold keeps the work from completing before `acquire` has returned.
    call.hold();
    call.result = perform(step, event, context_, &call);
    activities_[step.module].store(Activity::AwaitingWork, std::memory_order_relaxed);
    if (call.releaseQuietly())
      return settle(call);
    call.isOnlyAwaited = !call.result.thrown;
    noteHalfDone(event, step.module);
    ++awaited_;
  }

  bool EventRunner::hasEarlyInputs(unsigned module, unsigned producer) const {
    OpenCall const* const call = openCalls_[producer].get();
    // The producer may yet fail. If the job then went on, timing would decide whether its reader had run.
    if (!call || !call->isOnlyAwaited || runtime_.options.survivesExceptions)
      return false;
    auto const* const staged = asStaged(*runtime_.schedule.modules[producer]);
    return staged && std::ranges::all_of(runtime_.schedule.modules[module]->declared.inputs(), [&](Input const& input) {
             return !input.product || input.product->record().producer != producer ||
                    staged->hasPutEarly(edm::Event(*call->event, call->step->ports), input.product->record().cell);
           });
  }

  void EventRunner::callElsewhere(OpenCall& call) {
    call.hold();
    ++awaited_;
    runtime_.pool.submit(call);
  }

  void EventRunner::OpenCall::run() {
    auto& activity = runner_.activities_[step->module];
    activity.store(Activity::InCall, std::memory_order_relaxed);
    {
      CallContext context{nullptr, &runner_.phaseContext_};
      CallScope const scope(context);
      result = runner_.perform(*step, *event, context, kind == Kind::Acquire ? this : nullptr);
    }
    activity.store(kind == Kind::Acquire ? Activity::AwaitingWork : Activity::None, std::memory_order_relaxed);
    release();
  }

  EventRunner::CallResult EventRunner::perform(Step const& step,
                                               InFlightEvent& event,
                                               CallContext& context,
                                               Completion* holder) const {
    Module const& module = *runtime_.schedule.modules[step.module];
    CallResult result{Mark::Prepared};
    auto const action = [&] {
      if ((step.care() & Step::isRequested) != 0)
        runtime_.registry.preRequestedCallSignal_.emit(streamContext(event), edm::ModuleCallingContext(context.module),
                                                       holder != nullptr);
      if (holder)
        module.type.acquire(*copies_[step.module], edm::Event(event, step.ports), setup_,
                            edm::WaitingTaskHolder(*holder));
      else
        result.mark = invoke(step, event, context);
    };
    context.module = &module.description();
    context.isAcquire = holder != nullptr;
    std::uint64_t const started = isTimed_ ? __rdtsc() : 0;
    try {
      auto const& signals = runtime_.registry;
      if (runtime_.schedule.observers.ofCalls)
        signalled(holder ? signals.preModuleEventAcquireSignal_ : signals.preModuleEventSignal_,
                  holder ? signals.postModuleEventAcquireSignal_ : signals.postModuleEventSignal_, action,
                  streamContext(event), edm::ModuleCallingContext(context.module));
      else
        action();
    } catch (...) {
      result.thrown = std::current_exception();
    }
    // A thread that has changed its processor may see the counter go back.
    if (isTimed_)
      result.ticks = std::max<std::uint64_t>(__rdtsc(), started) - started;
    context.module = nullptr;
    context.isAcquire = false;
    if (!holder && (step.care() & Step::takesResources) != 0 && !holdsResources_)
      runtime_.resources.giveAll(module);
    return result;
  }

  void EventRunner::settle(InFlightEvent& event, Step const& step, CallResult const& result) {
    hasProgressed_ = true;
    Mark const mark = result.thrown ? fail(event, step, result.thrown) : result.mark;
    if (isDone(mark))
      finishCarefully(event, step, mark);
    else
      event.marks[step.module] = mark;

    if (tally)
      tally->ticks[step.module] += result.ticks * timeWeight_;
    if (!shares_)
      return;
    ticksInCalls_ += result.ticks;
    // With outside work, `acquire` alone says whether the module is long. Written only on a change, as all threads read
    // it.
    bool const isLong = double(result.ticks) > longSeconds * ticksPerSecond;
    Module const& module = *runtime_.schedule.modules[step.module];
    if (auto& wasLong = runtime_.isLong[step.module];
        (!isDone(mark) || !module.type.acquire || module.batched) && wasLong.load(std::memory_order_relaxed) != isLong)
      wasLong.store(isLong, std::memory_order_relaxed);
  }

  void EventRunner::settle(OpenCall& call) {
    InFlightEvent& event = *call.event;
    Step const& step = *call.step;
    activities_[step.module].store(Activity::None, std::memory_order_relaxed);
    if (call.kind == OpenCall::Kind::Resource) {
      event.marks[step.module] = call.markBefore;
      return;
    }
    CallResult result = std::exchange(call.result, {});
    if (std::exception_ptr outside = call.takeFailure(); !result.thrown)
      result.thrown = std::move(outside);
    call.isOnlyAwaited = false;
    if (auto const* const staged = asStaged(*runtime_.schedule.modules[step.module]);
        staged && call.kind == OpenCall::Kind::Acquire && !result.thrown &&
        staged->acquiresAgain(edm::Event(event, step.ports)))
      result.mark = Mark::Idle;
    if (call.kind != OpenCall::Kind::WorkLeft)
      settle(event, step, result);
    // Once a device has failed, so does the work of every event in flight: the first report is enough.
    else if (result.thrown && !runtime_.failures.any())
      fail(event, step, result.thrown);
  }

  void EventRunner::receive(unsigned module) {
    --awaited_;
    isWaiting_ = false;
    settle(*openCalls_[module]);
  }

  Step const* EventRunner::drain(InFlightEvent& event, Step const* step) {
    AsyncModule const& module = *runtime_.schedule.modules[step->module]->async;
    edm::Event const view(event, step->ports);
    if (event.marks[step->module] <= Mark::NotRun || !module.hasWorkLeft(view))
      return step + 1;
    OpenCall& call = openCall(event, *step);
    call.kind = OpenCall::Kind::WorkLeft;
    activities_[step->module].store(Activity::AwaitingWork, std::memory_order_relaxed);
    context_.module = &step->ports.module->description();
    call.hold();
    try {
      module.awaitWorkLeft(view, edm::WaitingTaskHolder(call));
    } catch (...) {
      call.fail(std::current_exception());
    }
    context_.module = nullptr;
    if (call.releaseQuietly()) {
      settle(call);
    } else {
      ++awaited_;
      // All other steps have been taken, so only that post can change anything.
      hasProgressed_ = false;
      putOff(event, step + 1);
    }
    return step + 1;
  }

  Mark EventRunner::fail(InFlightEvent& event, Step const& step, std::exception_ptr const& thrown) {
    std::exception_ptr const converted = withContext(thrown, contextOf(step));
    cms::Exception const& error = asException(converted);
    Reaction const reaction = runtime_.options.reactionTo(error.category());
    // Nobody may see what a failed call has put, but those who have begun to read it early must be left to finish.
    if (runtime_.options.survivesExceptions || !asStaged(*runtime_.schedule.modules[step.module]))
      event.eraseOutputs(step.ports);
    if (reaction == Reaction::StopJob) {
      event.flags.isAborted = event.flags.stopsJob = isStopping_ = true;
      runtime_.failures.record(converted);
      ++runtime_.tick;
    } else {
      CallScope const scope(&runtime_.schedule.modules[step.module]->description(), phaseContext_);
      edm::LogWarning(error.category()) << "The job goes on, as its options say, after this:\n" << error.explainSelf();
    }
    if (reaction == Reaction::Ignore)
      return Mark::Passed;
    event.flags.hasFailures = true;
    makeCareful(event);
    return Mark::Failed;
  }

  std::vector<std::string> EventRunner::contextOf(Step const& failed) const {
    auto const nameOf = [this](unsigned module) { return describe(runtime_.schedule.modules[module]->description()); };
    std::vector<std::string> context = {"Calling method for module " + nameOf(failed.module)};
    constexpr std::size_t longestChain = 20;
    // A module that runs on demand comes before its consumer.
    Step const* const end = program_.steps.data() + program_.steps.size();
    Step const* step = &failed;
    while (step != end && step->consumer != Step::none && context.size() < longestChain) {
      unsigned const consumer = step->consumer;
      context.push_back("Prefetching for module " + nameOf(consumer));
      step =
          std::find_if(step, end, [=](Step const& later) { return later.op == Op::Call && later.module == consumer; });
    }
    auto const places = runtime_.schedule.paths.placesOf(failed.module);
    if (unsigned const path = failed.op == Op::Drain && !places.empty() ? places[0].path : failed.path;
        path != Step::none)
      context.push_back("Running path '" + runtime_.schedule.paths.all()[path].name + "'");
    context.push_back("Processing " + describe(phaseContext_));
    return context;
  }

}  // namespace septum::internal
