#include "FWCore/Scheduler/src/Slot.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    /// One event in so many has its modules timed, to find the long ones.
    constexpr std::uint64_t samplingPeriod = 64;

    template <class Size>
    std::size_t largest(Schedule const& schedule, Size sizeOf) {
      std::size_t most = 0;
      for (unsigned phase = 0; phase < phaseCount; ++phase)
        most = std::max(most, sizeOf(schedule.planFor(Phase(phase))));
      return most;
    }

    bool onlyOrders(Op op) { return op == Op::Decide || op == Op::Accept || op == Op::Skip || op == Op::Finish; }

    bool isWatched(edm::ActivityRegistry const& registry) {
      return !registry.preModuleEventSignal_.empty() || !registry.postModuleEventSignal_.empty() ||
             !registry.postPathEventSignal_.empty();
    }
  }  // namespace

  void Waiter::wake() const { slot->post(node); }

  Slot::Slot(Runtime& runtime, Driver& driver)
      : runtime_(runtime),
        driver_(driver),
        setup_(runtime.schedule.conditions, edm::Transition::Event),
        states_(largest(runtime.schedule, [](Plan const& plan) { return plan.nodes.size(); })),
        nextWaiter_(largest(runtime.schedule, [](Plan const& plan) { return plan.steps.size(); })),
        ready_(states_.size()),
        touched_(states_.size()),
        isObserved_(runtime.options.keepsTally || isWatched(runtime.registry)),
        driverNode_(static_cast<unsigned>(states_.size())),
        thrown_(runtime.schedule.modules.size()),
        work_(thrown_.size()),
        inbox_(states_.size() + 1) {
    for (auto const& module : runtime.schedule.modules)
      if (module->maker.acquire && !module->isBatched())
        work_[module->id()] = std::make_unique<Work>(Waiter{this, module->id()});
    leftWork_ = std::make_unique<Work>(Waiter{this, runtime.schedule.planFor(Phase::Event).root});
    if (runtime.options.keepsTally)
      tally.emplace(runtime.schedule.modules.size(), runtime.schedule.paths);
  }

  Slot::~Slot() = default;

  void Slot::start(Phase phase, ProductStore& store, edm::StreamID stream) {
    plan_ = &runtime_.schedule.planFor(phase);
    store_ = &store;
    copies_ = runtime_.schedule.copiesFor(stream);
    edm::EventID const& id = store.identity.id();
    occasion_ = {phase, isGlobal(phase) ? edm::StreamID::invalidStreamID() : stream, id};
    show(phase, id);

    hasFailures_ = isAborted_ = hasParked_ = false;
    isCareful_ = isObserved_;
    if (phase == Phase::Event && eventsStarted_++ % samplingPeriod == 0) [[unlikely]]
      isCareful_ |= runtime_.options.sharing == Sharing::WhenLong;

    unsigned const root = plan_->root;
    states_[root].next = plan_->nodes[root].first;
    states_[root].status = Status::Active;
    states_[root].starter = none;
    touched_[touchedCount_++] = ready_[readyCount_++] = root;
  }

  void Slot::clear() {
    ProductStore& store = *store_;
    Node const* const nodes = plan_->nodes.data();
    NodeState* const states = states_.data();
    if (occasion_.phase == Phase::Event)
      store.clearExtras();
    unsigned const* const first = touched_.data();
    for (unsigned const* node = first + std::exchange(touchedCount_, 0); node != first;) {
      states[*--node].status = Status::Idle;
      store.eraseOutputs(nodes[*node].ports);
    }
  }

  Occasion Slot::observedOccasion() const {
    std::uint64_t const runAndLumi = observed_.runAndLumi;
    edm::EventID const id(static_cast<unsigned>(runAndLumi >> 32), static_cast<unsigned>(runAndLumi), observed_.event);
    return {observed_.phase, edm::StreamID::invalidStreamID(), id};
  }

  void Slot::post(unsigned node) {
    if (inbox_.post(node))
      runtime_.pool.submit(*this);
  }

  void Slot::keep() {
    if (inbox_.post(driverNode_))
      collectMail();
  }

  void Slot::collectMail() {
    inbox_.collect([this](unsigned node) {
      if (node == driverNode_) {
        isDriverParked_ = false;
      } else {
        --outsideWaits_;
        receive(node);
      }
    });
  }

  void Slot::receive(unsigned node) {
    if (--states_[node].pending == 0 && states_[node].status == Status::Waiting) {
      states_[node].status = Status::Active;
      ready_[readyCount_++] = node;
    }
  }

  void Slot::release(unsigned firstWaiter) {
    for (unsigned step = firstWaiter; step != none; step = nextWaiter_[step])
      receive(plan_->steps[step].node);
  }

  void Slot::run() {
    for (;;) {
      if (inbox_.hasMail())
        collectMail();
      if (readyCount_ > 0 && !execute())
        return;
      if (outsideWaits_ == 0 && !isDriverParked_) {
        Driver::Next const next = driver_.advance();
        if (next == Driver::Next::HandedOver)
          return;
        isDriverParked_ = next == Driver::Next::Sleep;
        if (next == Driver::Next::Yield)
          return runtime_.pool.submit(*this);
      } else if (inbox_.leave()) {
        return;
      }
    }
  }

  void Slot::endPath(unsigned path, Outcome outcome, unsigned position) {
    if (isCareful_) [[unlikely]]
      endPathCarefully(path, outcome, position);
    else
      store_->paths[path] = {outcome == Outcome::Passed ? edm::hlt::Pass : edm::hlt::Fail, position};
  }

  void Slot::abandon(unsigned node) {
    NodeState& state = states_[node];
    if (state.status != Status::Idle)
      return;
    state.status = Status::Done;
    state.outcome = Outcome::NotRun;
    touched_[touchedCount_++] = node;
    release(std::exchange(state.firstWaiter, none));
  }

  bool Slot::execute() {
    CallScope scope(nullptr, occasion_);
    NodeState* const states = states_.data();
    Node const* const nodes = plan_->nodes.data();
    unsigned node = 0;
    NodeState* state = nullptr;
    Step const* step = nullptr;

    auto const waitFor = [&](NodeState& awaited) {
      auto const index = static_cast<unsigned>(step - plan_->steps.data());
      nextWaiter_[index] = std::exchange(awaited.firstWaiter, index);
      ++state->pending;
    };
    // Depth first: the current node goes on from `step` once the other has ended or has to wait.
    auto const descendInto = [&](unsigned other) {
      state->next = step;
      ready_[readyCount_++] = node;
      touched_[touchedCount_++] = other;
      state = &states[other];
      state->status = Status::Active;
      state->starter = std::exchange(node, other);
      step = nodes[other].first;
    };

    // Jumps, since each `continue` of a loop over a `switch` would cost a second dispatch.
  nextNode:
    if (readyCount_ == 0)
      return true;
    node = ready_[--readyCount_];
    state = &states[node];
    step = state->next;

  nextStep:
    if (step->op <= Op::Await) {
      NodeState& needed = states[step->target];
      if (needed.status == Status::Done) {
        ++step;
      } else if (needed.status == Status::Idle && step->op == Op::Demand) {
        descendInto(step->target);
      } else {
        waitFor(needed);
        unsigned const skipNode = step++->detail;
        if (needed.status == Status::Idle && states[skipNode].status == Status::Idle)
          descendInto(skipNode);
      }
      goto nextStep;
    }
    if (state->pending > 0)
      goto wait;

    if (step->op == Op::Call && !isCareful_ && nodes[node].care().load(std::memory_order_relaxed) == 0) [[likely]] {
      Node const& called = nodes[node];
      scope.enter(&called.ports.module->description);
      state->activity.store(Activity::InCall, std::memory_order_relaxed);
      try {
        edm::Event event(*store_, called.ports);
        state->outcome = called.process(*copies_[node], event, setup_) ? Outcome::Passed : Outcome::Rejected;
      } catch (...) {
        fail(node, std::current_exception());
      }
      state->activity.store(Activity::None, std::memory_order_relaxed);
      if (called.hasResources)
        called.module->giveResources();
      goto finish;
    }

    if (isScouting_ && !onlyOrders(step->op)) [[unlikely]] {
      state->next = step;
      ready_[readyCount_++] = node;
      return true;
    }
    scope.enter(nullptr);
    switch (step->op) {
      case Op::Take:
        if (!nodes[node].module->resources[step->detail]->take({this, node})) {
          parkForOutside(node, step);
          goto nextNode;
        }
        break;
      case Op::Gather:
        if (hasFailures_ && !mayCall(node, *step))
          goto finish;
        gathering_.push_back(step);
        // A node that was parked may be between `acquire` and `produce`, or be next for a resource, so it must go on.
        // Otherwise the ready nodes stay as they are: most would only get as far as waiting for this one.
        if (hasParked_)
          goto wait;
        return true;
      case Op::Acquire:
      case Op::Call:
      case Op::Transit:
        if (!mayCall(node, *step))
          goto finish;
        switch (callCarefully(node, *step, scope)) {
          case After::SlotIsGone:
            return false;
          case After::Wait:
            goto nextNode;
          case After::GoOn:
            break;
        }
        break;
      case Op::Settle:
        if (!settle(node, *step))
          goto finish;
        break;
      case Op::Announce:
        announcePath(step->target, nullptr);
        break;
      case Op::Decide: {
        PathEntry const& entry = runtime_.schedule.paths.all()[step->target].entries[step->detail];
        Outcome const unwanted = entry.needs == Needs::Pass ? Outcome::Rejected : Outcome::Passed;
        bool const rejects = entry.needs != Needs::Nothing && states[entry.module].outcome == unwanted;
        if (!rejects && !(hasFailures_ && firstFailureOn(step->target, step->detail) != none))
          break;
        endPath(step->target, Outcome::Rejected, step->detail);
        state->outcome = Outcome::Passed;
        goto finish;
      }
      case Op::Accept:
        endPath(step->target, Outcome::Passed, step->detail);
        state->outcome = Outcome::Passed;
        goto finish;
      case Op::Select:
        if (isSelected(node, plan_->selections[step->target]))
          break;
        goto finish;
      case Op::Skip:
        abandon(step->target);
        goto finish;
      case Op::Drain:
        if (!drain(node, step, scope))
          goto nextNode;
        break;
      case Op::Drained:
        settleDrain(step->target);
        break;
      default:
        goto finish;
    }
    ++step;
    goto nextStep;

  wait:
    state->next = step;
    state->status = Status::Waiting;
    goto nextNode;

  finish:
    state->status = Status::Done;
    if (state->firstWaiter != none)
      release(std::exchange(state->firstWaiter, none));
    goto nextNode;
  }

}  // namespace septum::internal
