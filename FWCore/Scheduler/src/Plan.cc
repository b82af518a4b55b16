#include "FWCore/Scheduler/src/Plan.h"

#include <algorithm>
#include <numeric>

#include "FWCore/Scheduler/src/TriggerResultInserter.h"

namespace septum::internal {

  namespace {
    /// Writes a plan, node by node.
    class Writer {
    public:
      Writer(Phase phase, Modules const& modules) {
        plan.phase = phase;
        for (auto const& module : modules)
          plan.nodes.push_back({.module = module.get(),
                                .process = module->maker.process,
                                .ports = phase == Phase::Event ? module->state.ports : Ports(),
                                .hasResources = !module->resources.empty()});
      }

      unsigned addNode() {
        plan.nodes.emplace_back();
        return static_cast<unsigned>(plan.nodes.size() - 1);
      }
      void begin(unsigned node) { node_ = node; }
      void add(Op op, unsigned target = 0, unsigned detail = 0) { plan.steps.push_back({op, node_, target, detail}); }
      void takeResources(Module const& module) {
        for (unsigned i = 0; i < module.resources.size(); ++i)
          add(Op::Take, 0, i);
      }

      Plan finish(std::vector<unsigned> const& roots, std::vector<unsigned> const& drained = {}) {
        begin(plan.root = addNode());
        for (unsigned const node : roots)
          add(Op::Demand, node);
        for (unsigned const module : drained) {
          add(Op::Drain, module);
          add(Op::Drained, module);
        }
        add(Op::Finish);
        for (Step const& step : plan.steps)
          if (!plan.nodes[step.node].first)
            plan.nodes[step.node].first = &step;
        return std::move(plan);
      }

      Plan plan;

    private:
      unsigned node_ = 0;
    };

    class EventWriter : public Writer {
    public:
      EventWriter(Modules const& modules, Paths const& paths)
          : Writer(Phase::Event, modules), paths_(paths), skipNodes_(modules.size()) {
        plan.firstPath = static_cast<unsigned>(modules.size());
        plan.nodes.resize(modules.size() + paths.all().size());
      }

      void writeModule(Module const& module) {
        begin(module.id());
        auto const deciding = decidingPaths(module, paths_);
        for (unsigned const path : deciding)
          add(Op::Demand, plan.firstPath + path);
        if (module.is("OutputModule") && !Selection(module, paths_).wantsAll()) {
          add(Op::Select, static_cast<unsigned>(plan.selections.size()));
          plan.selections.emplace_back(module, paths_);
        }
        for (unsigned const producer : producersFor(module, edm::Transition::Event)) {
          if (paths_.placesOf(producer).empty())
            add(Op::Demand, producer);
          else
            add(Op::Await, producer, skipNodeOf(producer));
        }
        if (module.isBatched()) {
          add(Op::Gather, static_cast<unsigned>(plan.batched.size()));
          add(Op::Settle);
          plan.batched.push_back(module.id());
        } else if (module.maker.acquire) {
          add(Op::Acquire);
          add(Op::Settle);
        }
        takeResources(module);
        add(Op::Call);
        add(Op::Settle);
      }

      void writePath(unsigned index, bool announce) {
        begin(plan.firstPath + index);
        if (announce)
          add(Op::Announce, index);
        auto const& entries = paths_.all()[index].entries;
        for (unsigned position = 0; position < entries.size(); ++position) {
          add(Op::Demand, entries[position].module);
          if (entries[position].endsSegment)
            add(Op::Decide, index, position);
        }
        add(Op::Accept, index, entries.empty() ? 0 : static_cast<unsigned>(entries.size() - 1));
      }

      void writeSkipNodes() {
        for (unsigned module = 0; module < skipNodes_.size(); ++module) {
          if (skipNodes_[module] == 0)
            continue;
          begin(skipNodes_[module]);
          for (Place const& place : paths_.placesOf(module))
            add(Op::Demand, plan.firstPath + place.path);
          add(Op::Skip, module);
        }
      }

    private:
      unsigned skipNodeOf(unsigned module) {
        if (skipNodes_[module] == 0)
          skipNodes_[module] = addNode();
        return skipNodes_[module];
      }

      Paths const& paths_;
      std::vector<unsigned> skipNodes_;
    };
  }  // namespace

  std::vector<unsigned> producersFor(Module const& module, edm::Transition transition) {
    std::vector<unsigned> producers;
    for (Input const& input : module.state.inputs) {
      ProductRecord const* const record = input.product ? &input.product->septumRecord : nullptr;
      // A module's own methods for one run or lumi are in order anyway.
      if (record && record->transition == transition && record->producer != 0 &&
          (record->producer != module.id() || transition == edm::Transition::Event))
        producers.push_back(record->producer);
    }
    std::ranges::sort(producers);
    producers.erase(std::unique(producers.begin(), producers.end()), producers.end());
    return producers;
  }

  std::vector<unsigned> decidingPaths(Module const& module, Paths const& paths) {
    if (module.is("OutputModule"))
      return Selection(module, paths).paths();
    std::vector<unsigned> all(isTriggerResultInserter(module) ? paths.triggerNames().size() : 0);
    std::iota(all.begin(), all.end(), 0U);
    return all;
  }

  Plan planEvents(Modules const& modules, Paths const& paths, Sharing sharing, bool announcePaths) {
    EventWriter writer(modules, paths);
    std::vector<unsigned> roots;
    for (unsigned path = 0; path < paths.all().size(); ++path) {
      writer.writePath(path, announcePaths);
      roots.push_back(writer.plan.firstPath + path);
    }
    for (auto const& module : modules) {
      if (module->state.isSource || module->isDropped())
        continue;
      writer.writeModule(*module);
      // A module counts as long until its first call has been timed.
      writer.plan.nodes[module->id()].careBits =
          (sharing == Sharing::Never ? 0 : Node::isLong) | (module->writesLeft >= 0 ? Node::hasWriteLimit : 0);
      if (module->has(everyEvent) && paths.placesOf(module->id()).empty())
        roots.push_back(module->id());
    }
    writer.writeSkipNodes();
    std::vector<unsigned> drained;
    for (auto const& module : modules) {
      if (module->isDropped())
        continue;
      if (module->state.leavesWork && !(module->maker.isFull && !writer.plan.batched.empty()))
        drained.push_back(module->id());
      if (module->maker.eventEnded)
        writer.plan.watchingEnds.push_back(module.get());
    }
    return writer.finish(roots, drained);
  }

  Plan planTransition(Phase phase, Modules const& modules) {
    Writer writer(phase, modules);
    std::vector<unsigned> roots;
    for (auto const& module : modules) {
      if (!module->takesPartIn(phase))
        continue;
      roots.push_back(module->id());
      writer.begin(module->id());
      // The source is demanded first and never waits, so its products are there for all.
      if (isGlobal(phase))
        for (unsigned const producer : producersFor(*module, transitionOf(phase)))
          if (modules[producer]->takesPartIn(phase))
            writer.add(Op::Demand, producer);
      writer.takeResources(*module);
      writer.add(Op::Transit);
      writer.add(Op::Settle);
    }
    return writer.finish(roots);
  }

}  // namespace septum::internal
