#include "FWCore/Planner/src/OrderCheck.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "FWCore/Planner/interface/Program.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// Who may have to wait for whom. The first vertices are the modules.
    class WaitGraph {
    public:
      explicit WaitGraph(Modules const& modules) {
        for (auto const& module : modules)
          add("'" + module->label() + "'");
      }

      /// A vertex with no name is left out of the message.
      unsigned add(std::string name = {}) {
        vertices_.push_back({std::move(name), {}});
        return static_cast<unsigned>(vertices_.size() - 1);
      }
      std::string const& nameOf(unsigned vertex) const { return vertices_[vertex].name; }
      void link(unsigned waiter, unsigned awaited) { vertices_[waiter].awaits.push_back(awaited); }

      /// Its first vertex is repeated at the end. Empty if there is none. This uses up the links.
      std::vector<unsigned> findCycle() {
        // Without recursion, since a chain may be as long as the job.
        std::vector<unsigned> trail;
        for (unsigned start = 0; start < vertices_.size(); ++start) {
          trail.push_back(start);
          while (!trail.empty()) {
            Vertex& vertex = vertices_[trail.back()];
            vertex.isOnTrail = !vertex.awaits.empty();
            if (vertex.awaits.empty()) {
              trail.pop_back();
              continue;
            }
            unsigned const next = vertex.awaits.back();
            vertex.awaits.pop_back();
            trail.push_back(next);
            if (vertices_[next].isOnTrail)
              return {std::ranges::find(trail, next), trail.end()};
          }
        }
        return {};
      }

      [[noreturn]] void refuse(std::span<unsigned const> cycle) const {
        std::vector<std::string> names;
        for (unsigned const vertex : cycle.first(cycle.size() - 1))
          if (!vertices_[vertex].name.empty() && (names.empty() || names.back() != vertices_[vertex].name))
            names.push_back(vertices_[vertex].name);
        throw edm::Exception(edm::errors::ScheduleExecutionFailure)
            << "The modules cannot be put in order: " << join(names, ", which waits for ", 50) << ", which waits for "
            << names.front() << '.';
      }

    private:
      struct Vertex {
        std::string name;
        std::vector<unsigned> awaits;
        bool isOnTrail = false;
      };

      std::vector<Vertex> vertices_;
    };

    unsigned segmentAt(Paths const& paths, Place const& place) {
      return paths.all()[place.path].entries[place.position].segment;
    }

    /// What is assumed of an event's verdicts.
    struct Case {
      /// For each path: it starts no more than so many segments.
      std::vector<unsigned> reach;
      /// Modules that some path starts.
      std::set<unsigned> started = {};
    };

    /// Every wait that one case allows.
    class EventOrder {
    public:
      EventOrder(Modules const& modules, Paths const& paths, Case const& assumed)
          : graph(modules), paths_(paths), case_(assumed), fates_(modules.size()) {
        for (Path const& path : paths.all())
          addGates(path, case_.reach[gates_.size()]);
        for (auto const& module : modules) {
          if (module->isDropped())
            continue;
          for (unsigned const path : decidingPaths(*module, paths))
            graph.link(module->id(), gates_[path].back());
          for (unsigned const producer : producersFor(*module, edm::Transition::Event))
            graph.link(module->id(), isSurelyStarted(module->id(), producer) ? producer : fateOf(producer));
        }
      }

      /// A module that the cycle needs to be left unstarted, although a path may start it.
      std::optional<unsigned> doubtAbout(std::span<unsigned const> cycle) const {
        for (std::size_t i = 0; i + 1 < cycle.size(); ++i)
          if (auto const open = openFates_.find(cycle[i]); open != openFates_.end() && cycle[i + 1] != open->second)
            return open->second;
        return {};
      }

      WaitGraph graph;

    private:
      /// Gate k is passed once k segments are done.
      void addGates(Path const& path, unsigned reach) {
        auto& gates = gates_.emplace_back(1, graph.add());
        for (PathEntry const& entry : path.entries) {
          if (gates.size() == entry.segment + 1) {
            gates.push_back(graph.add("the path '" + path.name + "'"));
            graph.link(gates.back(), gates[entry.segment]);
          }
          if (entry.segment < reach)
            graph.link(gates.back(), entry.module);
        }
      }

      bool isSurelyStarted(unsigned consumer, unsigned producer) const {
        auto const producerPlaces = paths_.placesOf(producer), consumerPlaces = paths_.placesOf(consumer);
        auto const isUnconditional = [&](Place const& place) { return segmentAt(paths_, place) == 0; };
        auto const follows = [&](Place const& place) { return paths_.placeOf(producer, place.path) != nullptr; };
        return producerPlaces.empty() || std::ranges::any_of(producerPlaces, isUnconditional) ||
               (!consumerPlaces.empty() && std::ranges::all_of(consumerPlaces, follows));
      }

      /// Stands for knowing whether a module runs, which can take every one of its paths, and for its running.
      unsigned fateOf(unsigned module) {
        unsigned& fate = fates_[module];
        if (fate != 0)
          return fate;
        fate = graph.add(graph.nameOf(module));
        auto const places = paths_.placesOf(module);
        auto const isReached = [&](Place const& place) { return segmentAt(paths_, place) < case_.reach[place.path]; };
        if (std::ranges::any_of(places, isReached)) {
          graph.link(fate, module);
          openFates_[fate] = module;
        }
        if (!case_.started.contains(module))
          for (Place const& place : places)
            graph.link(fate, gates_[place.path][segmentAt(paths_, place)]);
        return fate;
      }

      Paths const& paths_;
      Case const& case_;
      std::vector<std::vector<unsigned>> gates_;
      std::vector<unsigned> fates_;
      /// The fates of the modules that may be started, with those modules.
      std::map<unsigned, unsigned> openFates_;
    };

    void refuseConsumerAhead(Module const& consumer, Module const& producer, Paths const& paths) {
      for (Place const& place : paths.placesOf(consumer.id())) {
        Place const* const other = paths.placeOf(producer.id(), place.path);
        if (other && other->position > place.position)
          throw edm::Exception(edm::errors::ScheduleExecutionFailure)
              << "'" << consumer.label() << "' consumes a product of '" << producer.label()
              << "', which comes after it on the path '" << paths.all()[place.path].name << "'.";
      }
    }

    // A cycle may be unreal: it may need a module to be unstarted, and also one of that module's paths to have gone
    // past it. So the case is split on whether the module is started, until a cycle is beyond doubt or none is left.
    void refuseEventCycles(Modules const& modules, Paths const& paths) {
      // Their number could grow exponentially. Past this, a doubtful cycle counts as real.
      constexpr unsigned mostCases = 1000;
      std::vector<Case> cases = {{std::vector(paths.all().size(), ~0U)}};
      for (unsigned tried = 1; !cases.empty(); ++tried) {
        Case unstarted = std::move(cases.back());
        cases.pop_back();
        EventOrder order(modules, paths, unstarted);
        auto const cycle = order.graph.findCycle();
        if (cycle.empty())
          continue;
        auto const doubtful = order.doubtAbout(cycle);
        if (!doubtful || tried >= mostCases)
          order.graph.refuse(cycle);
        cases.emplace_back(unstarted).started.insert(*doubtful);
        for (Place const& place : paths.placesOf(*doubtful))
          unstarted.reach[place.path] = std::min(unstarted.reach[place.path], segmentAt(paths, place));
        cases.push_back(std::move(unstarted));
      }
    }
  }  // namespace

  void checkOrder(Modules const& modules, Paths const& paths) {
    for (auto const& module : modules)
      for (unsigned const producer : producersFor(*module, edm::Transition::Event))
        refuseConsumerAhead(*module, *modules[producer], paths);
    refuseEventCycles(modules, paths);
    for (Phase const phase :
         {Phase::GlobalBeginRun, Phase::GlobalBeginLumi, Phase::GlobalEndLumi, Phase::GlobalEndRun}) {
      WaitGraph graph(modules);
      for (auto const& module : modules)
        if (module->takesPartIn(phase))
          for (unsigned const producer : producersFor(*module, transitionOf(phase)))
            graph.link(module->id(), producer);
      if (auto const cycle = graph.findCycle(); !cycle.empty())
        graph.refuse(cycle);
    }
  }

}  // namespace septum::internal
