#include <algorithm>

#include "FWCore/Scheduler/src/Slot.h"

namespace septum::internal {

  Slot::Checkpoint Slot::scout(ProductStore& store, Checkpoint const* from, Outcome outcome) {
    for (Progress& state : states_)
      state = {};
    readyCount_ = touchedCount_ = 0;
    start(Phase::Event, store, edm::StreamID(0));
    if (from) {
      restore(*from);
      NodeState& state = states_[from->step->node];
      state.outcome = outcome;
      // A batch leads to its module's call, and a call to the node's end, such as the plan's last step is.
      state.next = from->step->op == Op::Gather ? from->step + 2 : &plan_->steps.back();
    }
    isCareful_ = isScouting_ = true;
    execute();

    Checkpoint reached{.step = readyCount_ > 0 ? states_[ready_[readyCount_ - 1]].next : nullptr,
                       .ready = {ready_.begin(), ready_.begin() + readyCount_},
                       .touched = {touched_.begin(), touched_.begin() + touchedCount_},
                       .paths = store.paths};
    for (unsigned node = 0; node < states_.size(); ++node) {
      Progress const& state = states_[node];
      if (state.status != Status::Idle || state.firstWaiter != none)
        reached.nodes.emplace_back(node, state);
      for (unsigned step = state.firstWaiter; step != none; step = nextWaiter_[step])
        reached.nextWaiters.emplace_back(step, nextWaiter_[step]);
    }
    return reached;
  }

  void Slot::takeOver(ProductStore& store,
                      edm::StreamID stream,
                      Checkpoint const& checkpoint,
                      std::exception_ptr const& thrown) {
    start(Phase::Event, store, stream);
    restore(checkpoint);
    if (thrown) {
      thrown_[checkpoint.step->node] = thrown;
      states_[checkpoint.step->node].next = checkpoint.step + 1;
    }
  }

  void Slot::restore(Checkpoint const& checkpoint) {
    for (auto const& [node, progress] : checkpoint.nodes)
      static_cast<Progress&>(states_[node]) = progress;
    for (auto const& [step, next] : checkpoint.nextWaiters)
      nextWaiter_[step] = next;
    std::ranges::copy(checkpoint.ready, ready_.begin());
    std::ranges::copy(checkpoint.touched, touched_.begin());
    readyCount_ = static_cast<unsigned>(checkpoint.ready.size());
    touchedCount_ = static_cast<unsigned>(checkpoint.touched.size());
    store_->paths = checkpoint.paths;
  }

}  // namespace septum::internal
