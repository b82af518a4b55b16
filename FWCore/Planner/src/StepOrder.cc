#include "FWCore/Planner/src/StepOrder.h"

#include <algorithm>
#include <unordered_set>

namespace septum::internal {

  namespace {
    class StepWriter {
    public:
      StepWriter(Program& program, Modules const& modules, Paths const& paths, bool announcesPaths)
          : program_(program),
            modules_(modules),
            paths_(paths),
            announcesPaths_(announcesPaths),
            progress_(paths.all().size()),
            runsAlways_(modules.size()) {}

      void writeAll() {
        for (unsigned path = 0; path < progress_.size(); ++path)
          require(path, wholePath);
        for (auto const& module : modules_)
          if (!module->isDropped() && module->has(everyEvent) && paths_.placesOf(module->id()).empty())
            writeModule(module->id(), Step::none, true);
      }

    private:
      static constexpr unsigned wholePath = ~0U;

      struct PathProgress {
        /// How many of its entries are written; `wholePath` once its end is.
        unsigned written = 0;
        bool isBeingWritten = false, isAnnounced = false;
        std::unordered_set<unsigned> modules;
      };

      /// A module, and the one that it is wanted for.
      struct Demand {
        unsigned module, consumer;
      };

      /// Whether an event that gets to the path's next step has been through the module.
      bool hasRun(unsigned module, unsigned path) const {
        return runsAlways_[module] || (path != Step::none && progress_[path].modules.contains(module));
      }

      void require(unsigned index, unsigned entries) {
        PathProgress& progress = progress_[index];
        if (progress.written >= entries)
          return;
        if (std::exchange(progress.isBeingWritten, true)) {
          program_.isOrdered = false;
          return;
        }
        auto const& all = paths_.all()[index].entries;
        for (; progress.written < std::min<std::size_t>(entries, all.size()); ++progress.written) {
          PathEntry const& entry = all[progress.written];
          writeModule(entry.module, index, entry.segment == 0);
          announce(index);
          if (entry.endsSegment)
            add({.op = Op::Decide, .mark = unwanted(entry.needs), .module = entry.module}, index, progress.written);
        }
        if (progress.written == all.size()) {
          announce(index);
          add({Op::Accept}, index, all.empty() ? 0 : progress.written - 1);
          progress.written = wholePath;
        }
        progress.isBeingWritten = false;
      }

      static Mark unwanted(Needs needs) {
        return needs == Needs::Nothing ? Mark::Busy : needs == Needs::Pass ? Mark::Rejected : Mark::Passed;
      }

      /// Writes enough of the paths to tell whether the module runs.
      void requireFateOf(unsigned producer) {
        auto const places = paths_.placesOf(producer);
        for (Place const& place : places)
          if (paths_.all()[place.path].entries[place.position].segment == 0 && !progress_[place.path].isBeingWritten)
            return require(place.path, place.position + 1);
        for (Place const& place : places)
          require(place.path, place.position + 1);
      }

      /// The module, after those that have yet to run on demand for it. Without recursion: a chain may be very long.
      std::vector<Demand> demandsOf(unsigned module, unsigned path) const {
        std::vector<Demand> ordered;
        std::unordered_set<unsigned> seen;
        std::vector<std::pair<Demand, std::size_t>> trail = {{{module, Step::none}, 0}};
        while (!trail.empty()) {
          auto& [demand, next] = trail.back();
          auto const& producers = program_.needs[demand.module].producers;
          if (next == producers.size()) {
            ordered.push_back(demand);
            trail.pop_back();
          } else if (unsigned const producer = producers[next++];
                     paths_.placesOf(producer).empty() && !hasRun(producer, path) && seen.insert(producer).second) {
            trail.emplace_back(Demand{producer, demand.module}, 0);
          }
        }
        return ordered;
      }

      void writeModule(unsigned module, unsigned path, bool isAlwaysReached) {
        if (hasRun(module, path))
          return;
        auto const demands = demandsOf(module, path);
        for (Demand const& demand : demands) {
          for (unsigned const deciding : program_.needs[demand.module].paths)
            require(deciding, wholePath);
          for (unsigned const producer : program_.needs[demand.module].producers)
            if (!hasRun(producer, path))
              requireFateOf(producer);
        }
        announce(path);
        bool const selects = writeSelection(*modules_[module], path);
        for (Demand const& demand : demands) {
          if (!selects && hasRun(demand.module, path))
            continue;
          writeCall(demand, path);
          if (selects && demand.module != module)
            continue;
          if (isAlwaysReached)
            runsAlways_[demand.module] = true;
          else
            progress_[path].modules.insert(demand.module);
        }
      }

      bool writeSelection(Module const& module, unsigned path) {
        if (!module.is("OutputModule") || Selection(module, paths_).wantsAll())
          return false;
        add({.op = Op::Select, .module = module.id()}, path, static_cast<unsigned>(program_.selections.size()));
        program_.selections.emplace_back(module, paths_);
        return true;
      }

      void writeCall(Demand const& demand, unsigned path) {
        Module const& module = *modules_[demand.module];
        Step step{.op = Op::Call,
                  .mark = module.batched || module.type.acquire ? Mark::Prepared : Mark::Idle,
                  .module = demand.module,
                  .process = module.type.process,
                  .ports = module.ports(),
                  .consumer = demand.consumer};
        step.careBits |= module.resources.empty() ? 0 : Step::takesResources;
        step.careBits |= module.writesLeft >= 0 ? Step::hasWriteLimit : 0;
        add(step, path, 0);
      }

      void announce(unsigned path) {
        if (announcesPaths_ && path != Step::none && !std::exchange(progress_[path].isAnnounced, true))
          add({Op::Announce}, path, 0);
      }

      void add(Step const& given, unsigned path, unsigned detail) {
        Step step = given;
        step.path = path;
        step.detail = detail;
        program_.steps.push_back(step);
      }

      Program& program_;
      Modules const& modules_;
      Paths const& paths_;
      bool announcesPaths_;
      std::vector<PathProgress> progress_;
      std::vector<bool> runsAlways_;
    };
  }  // namespace

  void orderSteps(Program& program, Modules const& modules, Paths const& paths, bool announcesPaths) {
    StepWriter(program, modules, paths, announcesPaths).writeAll();
  }

  void linkSteps(Program& program, Paths const& paths) {
    std::vector<Step> steps;
    std::vector<bool> mayHaveEnded(paths.all().size());
    for (Step const& step : program.steps) {
      if (step.path != Step::none && mayHaveEnded[step.path] && steps.back().path != step.path)
        steps.push_back({.op = Op::Guard, .path = step.path});
      if (step.op == Op::Decide)
        mayHaveEnded[step.path] = true;
      steps.push_back(step);
    }

    auto endOfPath = static_cast<unsigned>(steps.size());
    for (auto index = endOfPath; index-- > 0;) {
      Step& step = steps[index];
      if (index + 1 < steps.size() && steps[index + 1].path != step.path)
        endOfPath = index + 1;
      step.skip = endOfPath - index;
      if (step.op == Op::Select)
        for (step.skip = 2; steps[index + step.skip - 1].module != step.module;)
          ++step.skip;
    }
    program.steps = std::move(steps);
  }

}  // namespace septum::internal
