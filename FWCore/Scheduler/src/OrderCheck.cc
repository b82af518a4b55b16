#include "FWCore/Scheduler/src/OrderCheck.h"

#include <algorithm>

#include "FWCore/Scheduler/src/Plan.h"
#include "FWCore/Utilities/src/Names.h"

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

      // Without recursion, since a chain may be as long as the job.
      void refuseCycles() {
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
              refuse(std::span(std::ranges::find(trail, next), trail.end()));
          }
        }
      }

    private:
      struct Vertex {
        std::string name;
        std::vector<unsigned> awaits;
        bool isOnTrail = false;
      };

      [[noreturn]] void refuse(std::span<unsigned const> cycle) const {
        std::vector<std::string> names;
        for (unsigned const vertex : cycle.first(cycle.size() - 1))
          if (!vertices_[vertex].name.empty() && (names.empty() || names.back() != vertices_[vertex].name))
            names.push_back(vertices_[vertex].name);
        throw edm::Exception(edm::errors::ScheduleExecutionFailure)
            << "The modules cannot be put in order: " << join(names, ", which waits for ", 50) << ", which waits for "
            << names.front() << '.';
      }

      std::vector<Vertex> vertices_;
    };

    class EventOrder {
    public:
      EventOrder(Modules const& modules, Paths const& paths) : graph(modules), paths_(paths), fates_(modules.size()) {
        for (Path const& path : paths.all()) {
          // Gate k is passed once k segments are done.
          auto& gates = gates_.emplace_back(1, graph.add());
          for (PathEntry const& entry : path.entries) {
            if (gates.size() == entry.segment + 1) {
              gates.push_back(graph.add("the path '" + path.name + "'"));
              graph.link(gates.back(), gates[entry.segment]);
            }
            graph.link(gates.back(), entry.module);
          }
        }
      }

      void waitForPath(unsigned module, unsigned path) { graph.link(module, gates_[path].back()); }

      void waitForProducer(unsigned consumer, unsigned producer) {
        graph.link(consumer, isSurelyStarted(consumer, producer) ? producer : fateOf(producer));
      }

      WaitGraph graph;

    private:
      unsigned segmentAt(Place const& place) const { return paths_.all()[place.path].entries[place.position].segment; }

      bool isSurelyStarted(unsigned consumer, unsigned producer) const {
        auto const producerPlaces = paths_.placesOf(producer), consumerPlaces = paths_.placesOf(consumer);
        auto const isUnconditional = [&](Place const& place) { return segmentAt(place) == 0; };
        auto const follows = [&](Place const& place) { return paths_.placeOf(producer, place.path) != nullptr; };
        return producerPlaces.empty() || std::ranges::any_of(producerPlaces, isUnconditional) ||
               (!consumerPlaces.empty() && std::ranges::all_of(consumerPlaces, follows));
      }

      /// Stands for knowing whether a module runs, which can take every one of its paths, and for its running.
      unsigned fateOf(unsigned module) {
        if (fates_[module] == 0) {
          fates_[module] = graph.add(graph.nameOf(module));
          graph.link(fates_[module], module);
          for (Place const& place : paths_.placesOf(module))
            graph.link(fates_[module], gates_[place.path][segmentAt(place)]);
        }
        return fates_[module];
      }

      Paths const& paths_;
      std::vector<std::vector<unsigned>> gates_;
      std::vector<unsigned> fates_;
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

    void checkEvents(Modules const& modules, Paths const& paths) {
      EventOrder order(modules, paths);
      for (auto const& module : modules) {
        if (module->isDropped())
          continue;
        for (unsigned const path : decidingPaths(*module, paths))
          order.waitForPath(module->id(), path);
        for (unsigned const producer : producersFor(*module, edm::Transition::Event)) {
          refuseConsumerAhead(*module, *modules[producer], paths);
          order.waitForProducer(module->id(), producer);
        }
      }
      order.graph.refuseCycles();
    }
  }  // namespace

  void checkOrder(Modules const& modules, Paths const& paths) {
    checkEvents(modules, paths);
    for (Phase const phase :
         {Phase::GlobalBeginRun, Phase::GlobalBeginLumi, Phase::GlobalEndLumi, Phase::GlobalEndRun}) {
      WaitGraph graph(modules);
      for (auto const& module : modules)
        if (module->takesPartIn(phase))
          for (unsigned const producer : producersFor(*module, transitionOf(phase)))
            graph.link(module->id(), producer);
      graph.refuseCycles();
    }
  }

}  // namespace septum::internal
