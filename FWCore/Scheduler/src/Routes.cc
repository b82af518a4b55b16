#include "FWCore/Scheduler/src/Routes.h"

#include <ranges>

#include "FWCore/Scheduler/src/Passenger.h"
#include "FWCore/Scheduler/src/TriggerResultInserter.h"

namespace septum::internal {

  namespace {
    /// Each filter may double their number.
    constexpr std::size_t mostStops = 200;

    std::vector<ProductPlace> productsAt(Slot::Checkpoint const& end, Schedule const& schedule) {
      std::vector<ProductPlace> products;
      auto const add = [&](Ports const& ports) {
        products.insert(products.end(), ports.outputs, ports.outputs + ports.outputCount);
      };
      for (unsigned const node : end.touched | std::views::reverse)
        add(schedule.planFor(Phase::Event).nodes[node].ports);
      add(schedule.source().state.ports);
      return products;
    }
  }  // namespace

  Routes::Routes(Runtime& runtime) {
    Passenger scout(runtime);
    if (scout.event.isWatched())
      return;
    Plan const& plan = runtime.schedule.planFor(Phase::Event);
    auto const add = [&](Stop const* from, Outcome outcome) {
      Stop& stop = stops_.emplace_back();
      stop.checkpoint = scout.event.slot.scout(scout.store, from ? &from->checkpoint : nullptr, outcome);
      return &stop;
    };

    add(nullptr, Outcome::Passed);
    // By index, since the list grows.
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      Stop& stop = stops_[index];
      Step const* const step = stop.checkpoint.step;
      if (!step) {
        stop.kind = Stop::Kind::End;
        stop.products = productsAt(stop.checkpoint, runtime.schedule);
        continue;
      }
      stop.node = &plan.nodes[step->node];
      // The paths' states are in the checkpoints alone, so their one reader needs a slot.
      bool const isCall = step->op == Op::Call && !isTriggerResultInserter(*stop.node->module);
      if (stops_.size() >= mostStops || !(isCall || step->op == Op::Gather))
        continue;
      stop.kind = isCall ? Stop::Kind::Call : Stop::Kind::Gather;
      stop.target = isCall ? step->node : step->target;
      stop.next[1] = add(&stop, Outcome::Passed);
      stop.next[0] = isCall && stop.node->module->is("EDFilter") ? add(&stop, Outcome::Rejected) : stop.next[1];
    }
  }

}  // namespace septum::internal
