#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>

#include "FWCore/Scheduler/test/RandomJob.h"
#include "FWCore/Utilities/interface/PathStatus.h"

// The scheduling rules, as a serial interpreter that shares no code with the scheduler. It tries every rule again and
// again until none applies.
namespace septum::test {

  /// What stands in for a product that is not there.
  inline constexpr Value missing = 1;

  inline Value mix(Value value, edm::HLTPathStatus const& status) {
    return mix(value, status.index() * 4 + status.state());
  }

  /// What follows from the configuration alone.
  class Layout {
  public:
    explicit Layout(JobModel const& model) : job(model), modules(model.modules.size()) {
      for (unsigned path = 0; path < job.paths.size(); ++path)
        for (auto const& entry : job.paths[path].entries)
          modules[entry.module].paths.insert(path);
      for (unsigned module = 0; module < modules.size(); ++module) {
        modules[module].awaited = {job.modules[module].inputs.begin(), job.modules[module].inputs.end()};
        modules[module].awaitsDecisions = job.modules[module].readsDecisions;
        if (job.modules[module].kind == Kind::Legacy && !modules[module].paths.empty())
          addLegacyInputs(module);
      }
      for (unsigned module = 0; module < modules.size(); ++module)
        if (!modules[module].paths.empty())
          keep(module);
    }

    /// Its first position there; past the end if it has none.
    std::size_t positionOf(unsigned module, unsigned path) const {
      auto const& entries = job.paths[path].entries;
      return std::ranges::find(entries, module, &PathModel::Entry::module) - entries.begin();
    }
    bool heedsVerdict(PathModel const& path, PathModel::Entry const& entry) const {
      return !path.isEndPath && job.modules[entry.module].role == Role::Filter &&
             entry.action != PathModel::Action::Ignore;
    }
    /// Whether what follows this position waits for all up to it.
    bool isGate(PathModel const& path, std::size_t position) const {
      auto const& entry = path.entries[position];
      return heedsVerdict(path, entry) || entry.waits || position + 1 == path.entries.size() ||
             job.modules[path.entries[position + 1].module].kind == Kind::Legacy;
    }

    struct Module {
      std::set<unsigned> paths, awaited;
      bool awaitsDecisions = false;
      /// False for a module that is on no path, and that nothing consumes.
      bool isKept = false;
    };
    JobModel const& job;
    std::vector<Module> modules;

  private:
    /// It may read what precedes it; and if it is on EndPaths only, all that the Paths make and decide.
    void addLegacyInputs(unsigned index) {
      Module& legacy = modules[index];
      bool const isAfterPaths = *legacy.paths.begin() >= job.triggerPaths;
      legacy.awaitsDecisions |= isAfterPaths;
      for (unsigned other = 0; other < modules.size(); ++other) {
        auto const& otherPaths = modules[other].paths;
        bool precedes = isAfterPaths && !otherPaths.empty() && *otherPaths.begin() < job.triggerPaths, follows = false;
        for (unsigned const path : legacy.paths) {
          precedes |= positionOf(other, path) < positionOf(index, path);
          for (auto const& later : std::span(job.paths[path].entries).subspan(positionOf(index, path)))
            follows |= later.module == other;
        }
        if (precedes && !follows && job.modules[other].puts())
          legacy.awaited.insert(other);
      }
    }

    void keep(unsigned module) {
      if (!std::exchange(modules[module].isKept, true))
        for (unsigned const input : modules[module].awaited)
          keep(input);
    }
  };

  /// One event.
  class Interpreter {
  public:
    struct Module {
      bool isWanted = false, isDone = false, hasFailed = false, passed = true;
      bool wasAcquired = false, wasCalled = false;
      /// A digest of all that it read; also its product.
      Value value = 0;
      bool hasPut = false;
    };

    /// With `stops`, each path goes on up to the position given, whatever its modules do.
    Interpreter(Layout const& layout, Value event, std::vector<std::size_t> const* stops = nullptr)
        : modules(layout.modules.size()),
          paths(layout.job.paths.size()),
          layout_(layout),
          job_(layout.job),
          event_(event),
          stops_(stops),
          next_(paths.size()) {
      while (std::exchange(hasMoved_, false)) {
        for (unsigned path = 0; path < paths.size(); ++path)
          if (!paths[path].wasrun())
            stepPath(path);
        for (unsigned module = 0; module < modules.size(); ++module)
          if (modules[module].isWanted && !modules[module].isDone)
            stepModule(module);
      }
    }

    bool isStuck() const { return !std::ranges::all_of(paths, &edm::HLTPathStatus::wasrun); }

    std::vector<Module> modules;
    std::vector<edm::HLTPathStatus> paths;
    bool isFatal = false;

  private:
    void want(unsigned module) { hasMoved_ |= !std::exchange(modules[module].isWanted, true); }

    void stepPath(unsigned index) {
      PathModel const& path = job_.paths[index];
      auto const end = [&](edm::hlt::HLTState state, std::size_t position) {
        paths[index] = {state, static_cast<unsigned>(position)};
      };
      if (path.entries.empty()) {
        hasMoved_ = true;
        return end(edm::hlt::Pass, 0);
      }
      std::size_t gate = next_[index];
      for (bool allDone = true;; ++gate) {
        want(path.entries[gate].module);
        allDone &= modules[path.entries[gate].module].isDone;
        if (layout_.isGate(path, gate) && !allDone)
          return;
        if (layout_.isGate(path, gate))
          break;
      }
      hasMoved_ = true;
      for (std::size_t position = next_[index]; position <= gate && !stops_; ++position)
        if (modules[path.entries[position].module].hasFailed)
          return end(edm::hlt::Exception, position);
      auto const& entry = path.entries[gate];
      bool const rejects = modules[entry.module].passed == (entry.action == PathModel::Action::Invert);
      if (stops_ ? gate >= (*stops_)[index] : layout_.heedsVerdict(path, entry) && rejects)
        return end(edm::hlt::Fail, gate);
      if (++(next_[index] = gate) == path.entries.size())
        end(edm::hlt::Pass, gate);
    }

    /// Whether it has run, or every one of its paths has ended without it.
    bool isSettled(unsigned module) const {
      auto const hasEnded = [&](unsigned path) { return paths[path].wasrun(); };
      return modules[module].isWanted ? modules[module].isDone
                                      : std::ranges::all_of(layout_.modules[module].paths, hasEnded);
    }

    /// Empty while one of the Paths that it names has not ended.
    std::optional<bool> isSelected(std::vector<Clause> const& selection) const {
      bool selected = selection.empty() || stops_;
      for (Clause const& clause : selection) {
        bool anyPassed = false, allRejected = true;
        for (unsigned path = 0; path < job_.triggerPaths; ++path) {
          if (clause.path != path && clause.path != Clause::everyPath)
            continue;
          if (!paths[path].wasrun())
            return {};
          anyPassed |= paths[path].state() == edm::hlt::Pass;
          allRejected &= paths[path].state() == edm::hlt::Fail;
        }
        selected |= clause.negated ? allRejected : anyPassed;
      }
      return selected;
    }

    void stepModule(unsigned index) {
      Layout::Module const& needs = layout_.modules[index];
      Module& module = modules[index];
      if (auto const selected = isSelected(job_.modules[index].selection); selected != true) {
        hasMoved_ |= module.isDone = selected.has_value();
        return;
      }
      bool isReady = true, lacksInput = false;
      for (unsigned const input : needs.awaited) {
        if (layout_.modules[input].paths.empty())
          want(input);
        isReady &= isSettled(input);
        lacksInput |= modules[input].hasFailed;
      }
      for (unsigned path = 0; needs.awaitsDecisions && path < job_.triggerPaths; ++path)
        isReady &= paths[path].wasrun();
      if (!isReady)
        return;
      hasMoved_ = module.isDone = true;
      module.hasFailed = lacksInput && !job_.modules[index].runsDespiteFailures;
      if (!module.hasFailed)
        call(index);
    }

    void call(unsigned index) {
      ModuleModel const& model = job_.modules[index];
      Module& module = modules[index];
      module.wasAcquired = model.isExternal();
      module.wasCalled = !job_.throwsEarly(index, event_);
      module.value = mix(mix(job_.seed, event_), index);
      for (unsigned const input : model.inputs)
        module.value = mix(module.value, modules[input].hasPut ? modules[input].value : missing);
      for (unsigned path = 0; model.readsDecisions && path < job_.triggerPaths; ++path)
        module.value = mix(module.value, paths[path]);

      if (job_.throwsAt(index, event_)) {
        module.hasFailed = model.throws != Throws::Ignored;
        isFatal |= model.throws == Throws::Fatal;
      } else {
        module.hasPut = model.puts();
        module.passed = job_.verdictOf(module.value);
      }
    }

    Layout const& layout_;
    JobModel const& job_;
    Value event_;
    std::vector<std::size_t> const* stops_;
    /// For each path, the first position after the last gate that it passed.
    std::vector<std::size_t> next_;
    bool hasMoved_ = true;
  };

  /// A consumer ahead of its producer on a path, or a module that needs its own product, however indirectly.
  inline bool hasBackwardData(Layout const& layout) {
    for (unsigned module = 0; module < layout.modules.size(); ++module) {
      if (!layout.modules[module].isKept)
        continue;
      for (unsigned const input : layout.modules[module].awaited)
        for (unsigned const path : layout.modules[input].paths)
          if (layout.positionOf(module, path) < layout.positionOf(input, path))
            return true;
      std::set<unsigned> needed = layout.modules[module].awaited;
      for (std::size_t size = 0; std::exchange(size, needed.size()) != needed.size();)
        for (unsigned const input : needed)
          needed.insert(layout.modules[input].awaited.begin(), layout.modules[input].awaited.end());
      if (needed.contains(module))
        return true;
    }
    return false;
  }

  /// Tries every combination of the gates at which the paths may end. Any gate may end one, through an exception.
  inline bool canGetStuck(Layout const& layout, std::vector<std::size_t> stops = {}) {
    if (stops.size() == layout.job.paths.size())
      return Interpreter(layout, 1, &stops).isStuck();
    PathModel const& path = layout.job.paths[stops.size()];
    for (stops.push_back(0); stops.back() + 1 < path.entries.size(); ++stops.back())
      if (layout.isGate(path, stops.back()) && canGetStuck(layout, stops))
        return true;
    return canGetStuck(layout, stops);
  }

}  // namespace septum::test
