#include <chrono>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Scheduler/src/Signalled.h"
#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  namespace {
    using Clock = std::chrono::steady_clock;

    /// Handing a slot to another thread costs a few microseconds, which is about 1% of this.
    constexpr double longSeconds = 200e-6;
  }  // namespace

  edm::StreamContext Slot::streamContext() const {
    ProductStore const& lumi = *store_->parent;
    return {occasion_.stream,
            edm::StreamContext::Transition::kEvent,
            occasion_.id,
            edm::RunIndex(lumi.parent->index),
            edm::LuminosityBlockIndex(lumi.index),
            store_->identity.time(),
            &runtime_.process};
  }

  void Slot::announceEnd() {
    for (Module const* const module : plan_->watchingEnds) {
      CallScope const scope(&module->state.description, occasion_);
      try {
        module->maker.eventEnded(*copies_[module->id()], *store_);
      } catch (...) {
        runtime_.failures.record(
            std::current_exception(),
            {"Calling method for module " + describe(module->state.description), "Processing " + describe(occasion_)});
      }
    }
  }

  void Slot::parkForOutside(unsigned node, Step const* next) {
    NodeState& state = states_[node];
    state.next = next;
    state.pending = 1;
    state.status = Status::Waiting;
    ++outsideWaits_;
    hasParked_ = true;
  }

  bool Slot::drain(unsigned node, Step const*& step, CallScope& scope) {
    unsigned const id = step->target;
    Node const& left = plan_->nodes[id];
    edm::Event const event(*store_, left.ports);
    bool const hasRun = states_[id].status == Status::Done && states_[id].outcome != Outcome::NotRun;
    if (!hasRun || !left.module->maker.isBusy(*copies_[id], event)) {
      ++step;
      return true;
    }
    scope.enter(&left.module->state.description);
    setActivity(id, Activity::AwaitingWork);
    leftWork_->hold();
    try {
      left.module->maker.drain(*copies_[id], event, edm::WaitingTaskHolder(*leftWork_));
    } catch (...) {
      leftWork_->fail(std::current_exception());
    }
    scope.enter(nullptr);
    if (leftWork_->releaseQuietly())
      return true;
    parkForOutside(node, step + 1);
    return false;
  }

  void Slot::settleDrain(unsigned module) {
    setActivity(module, Activity::None);
    // Once a device has failed, so does the work of every event in flight: the first report is enough.
    if (std::exception_ptr const thrown = leftWork_->takeFailure(); thrown && !runtime_.failures.any())
      fail(module, thrown);
  }

  bool Slot::isSelected(unsigned node, Selection const& selection) {
    states_[node].outcome = Outcome::NotRun;
    try {
      return selection.accepts(*store_);
    } catch (...) {
      fail(node, std::current_exception());
      return false;
    }
  }

  bool Slot::mayCall(unsigned node, Step const& step) {
    Module& module = *plan_->nodes[node].module;
    Outcome& outcome = states_[node].outcome;
    outcome = Outcome::NotRun;
    bool allowed = true;
    if (step.op == Op::Transit) {
      allowed = !isBegin(occasion_.phase) || !runtime_.failures.any();
    } else if (hasFailures_) {
      bool lacksInput = false;
      for (Step const* earlier = plan_->nodes[node].first; earlier != &step; ++earlier)
        lacksInput |= earlier->op <= Op::Await && states_[earlier->target].outcome == Outcome::Failed;
      allowed = !isAborted_ && (!lacksInput || module.runsDespiteFailures);
      outcome = allowed ? outcome : Outcome::Failed;
    }
    if (allowed && step.op == Op::Call && module.writesLeft >= 0) {
      allowed = module.writesLeft > 0;
      if (allowed && --module.writesLeft == 0 && --runtime_.outputsBelowLimit == 0)
        runtime_.stopRequested = true;
    }
    if (!allowed && step.op != Op::Acquire && step.op != Op::Gather)
      module.giveResources();
    return allowed;
  }

  bool Slot::isWorthSharing(Node const& node) {
    switch (runtime_.options.sharing) {
      case Sharing::Always:
        return true;
      case Sharing::AtRandom:
        random_ = random_ * 6364136223846793005ULL + plansStarted_;
        return (random_ >> 40) % 2 == 1;
      default:
        return (node.care().load(std::memory_order_relaxed) & Node::isLong) != 0;
    }
  }

  void Slot::noteDuration(unsigned node, double seconds, bool judgesLength) {
    if (tally)
      tally->seconds[node] += seconds;
    unsigned char const care = plan_->nodes[node].care().load(std::memory_order_relaxed);
    bool const wasLong = (care & Node::isLong) != 0;
    // Written only on a change, since every thread reads it for every call.
    if (judgesLength && runtime_.options.sharing == Sharing::WhenLong && wasLong != (seconds > longSeconds))
      plan_->nodes[node].care().store(care ^ Node::isLong, std::memory_order_relaxed);
  }

  Slot::After Slot::callCarefully(unsigned node, Step const& step, CallScope& scope) {
    if (!isWorthSharing(plan_->nodes[node])) {
      if (call(node, step.op, scope))
        return After::GoOn;
      parkForOutside(node, &step + 1);
      return After::Wait;
    }
    // The slot goes to whichever thread is idle, and this one reports back like any other.
    parkForOutside(node, &step + 1);
    runtime_.pool.submit(*this);
    if (!call(node, step.op, scope) || !inbox_.post(node))
      return After::SlotIsGone;
    collectMail();
    return After::Wait;
  }

  // The thread may not own the slot here: it changes only what belongs to this node. False if outside work goes on.
  bool Slot::call(unsigned node, Op op, CallScope& scope) {
    Module& module = *plan_->nodes[node].module;
    NodeState& state = states_[node];
    Work* const work = op == Op::Acquire ? work_[node].get() : nullptr;
    auto const& registry = runtime_.registry;
    scope.enter(&module.state.description);
    state.activity.store(Activity::InCall, std::memory_order_relaxed);
    // This hold keeps the work from completing before `acquire` has returned.
    if (work)
      work->hold();

    bool const isTimed = op != Op::Transit && (tally || runtime_.options.sharing == Sharing::WhenLong);
    auto const started = isTimed ? Clock::now() : Clock::time_point();
    try {
      if (op == Op::Transit) {
        module.transit(occasion_.phase, occasion_.stream, store_, &runtime_.schedule.conditions);
      } else {
        edm::Event event(*store_, module.state.ports);
        edm::EDConsumerBase& copy = *copies_[node];
        edm::ModuleCallingContext const calling(&module.state.description);
        auto const action = [&] {
          if (work)
            module.maker.acquire(copy, event, setup_, edm::WaitingTaskHolder(*work));
          else
            state.outcome = module.maker.process(copy, event, setup_) ? Outcome::Passed : Outcome::Rejected;
        };
        signalled(work ? registry.preModuleEventAcquireSignal_ : registry.preModuleEventSignal_,
                  work ? registry.postModuleEventAcquireSignal_ : registry.postModuleEventSignal_, action,
                  streamContext(), calling);
      }
    } catch (...) {
      thrown_[node] = std::current_exception();
    }
    // With outside work, `acquire` alone says whether the module is long.
    if (isTimed)
      noteDuration(node, std::chrono::duration<double>(Clock::now() - started).count(), work || !work_[node]);
    scope.enter(nullptr);

    state.activity.store(work ? Activity::AwaitingWork : Activity::None, std::memory_order_relaxed);
    if (work)
      return work->releaseQuietly();
    module.giveResources();
    return true;
  }

  bool Slot::settle(unsigned node, Step const& step) {
    bool const hasAcquired = (&step - 1)->op == Op::Acquire;
    std::exception_ptr thrown = std::exchange(thrown_[node], nullptr);
    if (hasAcquired) {
      states_[node].activity.store(Activity::None, std::memory_order_relaxed);
      std::exception_ptr const outside = work_[node]->takeFailure();
      thrown = thrown ? thrown : outside;
    }
    if (thrown)
      fail(node, thrown);
    bool const goesOn = hasAcquired && !thrown;
    if (tally && !goesOn && occasion_.phase == Phase::Event)
      ++tally->modules[node][states_[node].outcome];
    return goesOn;
  }

  std::vector<std::string> Slot::contextOf(unsigned node) const {
    std::vector<std::string> context = {"Calling method for module " +
                                        describe(plan_->nodes[node].module->state.description)};
    auto const& paths = runtime_.schedule.paths.all();
    constexpr std::size_t longestChain = 20;
    for (unsigned up = states_[node].starter; occasion_.phase == Phase::Event && up != none; up = states_[up].starter) {
      if (up >= plan_->firstPath && up - plan_->firstPath < paths.size()) {
        context.push_back("Running path '" + paths[up - plan_->firstPath].name + "'");
        break;
      }
      if (Module const* const consumer = plan_->nodes[up].module; consumer && context.size() < longestChain)
        context.push_back("Prefetching for module " + describe(consumer->state.description));
    }
    context.push_back("Processing " + describe(occasion_));
    return context;
  }

  void Slot::fail(unsigned node, std::exception_ptr const& thrown) {
    std::exception_ptr const converted = withContext(thrown, contextOf(node));
    cms::Exception const& error = asException(converted);
    bool const isEvent = occasion_.phase == Phase::Event;
    Reaction const reaction = isEvent ? runtime_.options.reactionTo(error.category()) : Reaction::StopJob;
    // Nobody may see what a failed call has put.
    store_->eraseOutputs(plan_->nodes[node].ports);

    states_[node].outcome = reaction == Reaction::Ignore ? Outcome::Passed : Outcome::Failed;
    if (reaction != Reaction::Ignore)
      isCareful_ = hasFailures_ = true;
    if (reaction == Reaction::StopJob) {
      isAborted_ = true;
      runtime_.failures.record(converted);
    } else {
      edm::LogWarning(error.category()) << "The job goes on, as its options say, after this:\n" << error.explainSelf();
    }
  }

  unsigned Slot::firstFailureOn(unsigned path, unsigned lastPosition) const {
    auto const& entries = runtime_.schedule.paths.all()[path].entries;
    for (unsigned position = 0; position <= lastPosition && position < entries.size(); ++position)
      if (states_[entries[position].module].outcome == Outcome::Failed)
        return position;
    return none;
  }

  void Slot::endPathCarefully(unsigned path, Outcome outcome, unsigned position) {
    if (unsigned const failure = hasFailures_ ? firstFailureOn(path, position) : none; failure != none) {
      outcome = Outcome::Failed;
      position = failure;
    }
    constexpr edm::hlt::HLTState states[] = {edm::hlt::Ready, edm::hlt::Pass, edm::hlt::Fail, edm::hlt::Exception};
    store_->paths[path] = {states[static_cast<unsigned>(outcome)], position};
    if (tally) {
      auto& ends = tally->pathEnds[path];
      ++(outcome == Outcome::Passed ? ends.back() : ends[position])[outcome];
    }
    if (isObserved_)
      announcePath(path, &store_->paths[path]);
  }

  void Slot::announcePath(unsigned index, edm::HLTPathStatus const* ended) {
    using Type = edm::PathContext::PathType;
    Paths const& paths = runtime_.schedule.paths;
    Path const& path = paths.all()[index];
    edm::StreamContext const stream = streamContext();
    auto const id = static_cast<unsigned>(index - (path.isEndPath ? paths.triggerNames().size() : 0));
    edm::PathContext const context(path.name, &stream, id, path.isEndPath ? Type::kEndPath : Type::kPath);
    runtime_.failures.attempt("Telling the services of a path", [&] {
      if (ended)
        runtime_.registry.postPathEventSignal_.emit(stream, context, *ended);
      else
        runtime_.registry.prePathEventSignal_.emit(stream, context);
    });
  }

}  // namespace septum::internal
