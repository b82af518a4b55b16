#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "FWCore/Utilities/interface/CallContext.h"

// A job as plain data, and how a seed makes one.
namespace septum::test {

  using Value = std::uint64_t;

  inline Value mix(Value a, Value b) {
    Value const spread = (a ^ (b + 0x9e3779b97f4a7c15ULL + (a << 7))) * 0xd6e8feb86659fd93ULL;
    return spread ^ (spread >> 32);
  }

  enum class Kind { Global, Stream, One, OneWatchingLumis, Limited, Legacy, GlobalExternal, StreamExternal, Batched };
  enum class Role { Producer, Filter, Analyzer, Output };
  /// What the job's options make of an exception; `categories` has its category.
  enum class Throws { Never, Fatal, TryToContinue, Ignored };
  inline constexpr char const* categories[] = {"", "Fatal", "Continued", "Ignored"};

  struct Clause {
    bool negated;
    /// `everyPath` stands for the wildcard.
    unsigned path;
    static constexpr unsigned everyPath = ~0U;
  };

  struct ModuleModel {
    bool isExternal() const { return kind >= Kind::GlobalExternal; }
    bool puts() const { return role <= Role::Filter; }
    bool watchesLumis() const { return !isQuiet && (kind != Kind::One || role == Role::Output); }
    /// As a `stream` module, or with a StreamCache.
    bool keepsStreamState() const {
      bool const isShared = kind == Kind::One || kind == Kind::OneWatchingLumis || kind == Kind::Legacy;
      return kind == Kind::Stream || (!isQuiet && !isShared);
    }

    Kind kind = Kind::Global;
    Role role = Role::Producer;
    /// It has no methods but those for events.
    bool isQuiet = false;
    /// Modules, by index.
    std::vector<unsigned> inputs;
    bool readsDecisions = false;
    std::vector<Clause> selection;
    std::vector<unsigned> resources;
    /// Calls at a time; 0 for any number.
    unsigned limit = 0;
    /// Of a batched module; with a size of 0, it takes its events one by one.
    unsigned batchSize = 0;
    double batchSeconds = 0;
    bool readsSourceInBulk = false;
    /// Whether its event method may start work that the event's end has to wait for.
    bool leavesWork = false;
    Throws throws = Throws::Never;
    bool runsDespiteFailures = false;
    /// Its first call in this phase, other than Event, is fatal.
    internal::Phase fatalPhase = internal::Phase::Event;
  };

  struct PathModel {
    enum class Action { Run, Invert, Ignore };
    struct Entry {
      unsigned module;
      Action action;
      bool waits;
    };

    bool isEndPath;
    std::vector<Entry> entries;
  };

  struct JobModel {
    static constexpr unsigned resourceCount = 3;

    bool verdictOf(Value product) const { return product % 3 != 0; }
    bool throwsAt(unsigned module, Value event) const {
      Throws const throws = modules[module].throws;
      return failsEveryBatch(module) ||
             (throws != Throws::Never && mix(mix(seed, module), event) % (throws == Throws::Fatal ? 8 : 3) == 0);
    }
    /// With ExternalWork: whether that exception comes before the event method.
    bool throwsEarly(unsigned module, Value event) const {
      return failsEveryBatch(module) ||
             (modules[module].isExternal() && throwsAt(module, event) && mix(event, module) % 4 != 0);
    }
    /// How often `acquire` is called, if all goes well.
    unsigned stagesOf(unsigned module, Value event) const {
      bool const isStaged = modules[module].leavesWork && modules[module].batchSize == 0;
      return isStaged ? 1 + static_cast<unsigned>(mix(event, seed) % 3) : 1;
    }
    /// Outside work fails its whole batch, so only this keeps the outcome independent of which events are in it.
    bool failsEveryBatch(unsigned module) const {
      return modules[module].batchSize > 0 && modules[module].throws != Throws::Never && mix(seed, module) % 3 == 0;
    }

    /// The number that the job sees, for a lumi that is counted from 1.
    unsigned lumiNumber(unsigned lumi) const { return lumi == 0 || !repeatsLumis ? lumi : 1 + lumi % 3; }

    Value seed;
    std::vector<ModuleModel> modules;
    /// EndPaths come last.
    std::vector<PathModel> paths;
    unsigned triggerPaths = 0;
    /// What the source gives. Lumis and events are numbered from 1 across the job; an id that ends in 0 stands for a
    /// lumi or run alone.
    std::vector<edm::EventID> items;
    unsigned events = 0, lumiCount = 0;
    /// Whether lumis come back, as they do when files interleave them.
    bool repeatsLumis;
    /// Whether the source hands out ranges.
    bool hasRanges;
    /// Whether the order of its modules was left to chance, so that it may be impossible.
    bool isWild;

    bool hasBatches;
    unsigned threads, streams, lumis, eventsInFlight;
    char const* sharing;
    /// By a service.
    bool isWatched;
  };

  class Generator {
  public:
    explicit Generator(Value seed) : engine_(seed) { job_.seed = seed; }

    JobModel generate() {
      job_.isWild = chance(30);
      job_.hasBatches = chance(40);
      job_.eventsInFlight = chance(75) ? 0 : 1 + below(12);
      job_.threads = 1 + below(8);
      job_.streams = chance(50) ? job_.threads : 1 + below(6);
      job_.lumis = 1 + below(3);
      job_.sharing = std::array{"long", "never", "always", "random", "random", "random"}[below(6)];
      job_.repeatsLumis = chance(50);
      job_.hasRanges = chance(50);
      quietPercent_ = std::array{0U, 60U, 90U, 100U}[below(4)];
      job_.isWatched = chance(25);
      job_.triggerPaths = below(5);
      job_.paths.resize(job_.triggerPaths, {false, {}});
      job_.paths.resize(job_.triggerPaths + below(3), {true, {}});

      job_.modules.resize(1 + below(14));
      auto const count = static_cast<unsigned>(job_.modules.size());
      unsigned const firstLate = count - below(std::min(count, 3U) + 1);
      for (unsigned index = 0; index < count; ++index)
        makeModule(index, index >= firstLate);
      for (unsigned index = 0; index < count; ++index) {
        addInputs(index);
        place(index, index >= firstLate);
      }
      if (job_.isWild)
        for (auto& path : job_.paths)
          if (!path.entries.empty() && chance(40))
            std::swap(pick(path.entries), pick(path.entries));
      addExceptions();
      addItems();
      return job_;
    }

  private:
    // No distribution of the standard library, since they differ between its versions.
    unsigned below(std::size_t limit) { return static_cast<unsigned>(engine_() % limit); }
    bool chance(unsigned percent) { return below(100) < percent; }
    template <class T>
    T& pick(std::vector<T>& from) {
      return from[below(from.size())];
    }

    /// A late module stands on EndPaths only, so it can wait for the Paths' decisions.
    void makeModule(unsigned index, bool isLate) {
      ModuleModel& module = job_.modules[index];
      module.isQuiet = chance(quietPercent_);
      constexpr Kind quietKinds[] = {Kind::Global, Kind::Global, Kind::Global, Kind::One,
                                     Kind::One,    Kind::Stream, Kind::Legacy};
      module.kind = job_.hasBatches && chance(40) ? Kind::Batched
                    : module.isQuiet              ? quietKinds[below(std::size(quietKinds))]
                                                  : Kind(below(8));
      if (module.kind == Kind::Batched) {
        module.batchSize = std::array{0U, 1U, 2U, 3U, 4U, 4U, 16U, 1000U, 65536U}[below(9)];
        module.readsSourceInBulk = chance(70);
        // A job would hang if it ever relied on the longest.
        module.batchSeconds = std::array{0.0, 1e-4, 1e3, 1e3}[below(4)];
        module.leavesWork = chance(module.batchSize == 0 ? 80 : 40);
      }
      // These two take lumis one at a time, which most jobs should not.
      if ((module.kind == Kind::Legacy || module.kind == Kind::OneWatchingLumis) && chance(60))
        module.kind = Kind::One;
      module.role = module.isExternal() || chance(80) ? Role(below(2)) : Role::Analyzer;
      module.readsDecisions = job_.triggerPaths > 0 && (isLate ? chance(60) : job_.isWild && chance(2));
      if (isLate && chance(40)) {
        module.role = Role::Output;
        module.kind = Kind::One;
        module.isQuiet = false;
        module.batchSize = 0;
        module.leavesWork = false;
        for (unsigned left = job_.triggerPaths > 0 ? below(3) : 0; left > 0; --left)
          module.selection.push_back({chance(30), chance(15) ? Clause::everyPath : below(job_.triggerPaths)});
      }
      bool const isOne = module.kind == Kind::One || module.kind == Kind::OneWatchingLumis;
      module.limit = module.kind == Kind::Limited ? 1 + below(3) : isOne || module.kind == Kind::Legacy;
      if (isOne && module.role != Role::Output)
        for (unsigned left = below(4); left > 0; --left)
          module.resources.push_back(below(JobModel::resourceCount));
    }

    void addInputs(unsigned index) {
      auto& inputs = job_.modules[index].inputs;
      for (unsigned left = below(4); left > 0; --left) {
        unsigned const other = job_.isWild && chance(10) ? below(job_.modules.size()) : below(index + 1);
        if (job_.modules[other].puts() && (other != index || (job_.isWild && chance(2))))
          inputs.push_back(other);
      }
    }

    void place(unsigned index, bool isLate) {
      ModuleModel const& module = job_.modules[index];
      if (module.puts() && chance(30))
        return;
      unsigned const first = isLate ? job_.triggerPaths : 0;
      for (unsigned left = first < job_.paths.size() ? 1 + below(2) * below(3) : 0; left > 0; --left) {
        auto const action =
            module.role == Role::Filter && chance(50) ? PathModel::Action(below(3)) : PathModel::Action::Run;
        job_.paths[first + below(job_.paths.size() - first)].entries.push_back({index, action, chance(12)});
      }
    }

    void addExceptions() {
      for (unsigned left = chance(40) ? 1 + below(3) : 0; left > 0; --left) {
        pick(job_.modules).throws = chance(65) ? Throws::TryToContinue : Throws::Ignored;
        pick(job_.modules).runsDespiteFailures = true;
      }
      for (unsigned left = chance(25) ? 1 + below(2) : 0; left > 0; --left) {
        ModuleModel& module = pick(job_.modules);
        if (chance(50))
          module.throws = Throws::Fatal;
        else
          module.fatalPhase = internal::Phase(1 + below(internal::phaseCount - 1));
      }
    }

    void addItems() {
      unsigned& lumi = job_.lumiCount;
      bool const hasSmallLumis = chance(30);
      for (unsigned run = 1, runs = chance(3) ? 0 : 1 + below(2); run <= runs; ++run) {
        unsigned const lumis = chance(5) ? 0 : 1 + below(hasSmallLumis ? 12 : 3);
        if (lumis == 0)
          job_.items.emplace_back(run, 0, 0);
        for (unsigned const last = lumi + lumis; lumi < last;) {
          unsigned const events = !hasSmallLumis && chance(25) ? below(40) : below(5);
          if (++lumi; events == 0)
            job_.items.emplace_back(run, lumi, 0);
          for (unsigned left = events; left > 0; --left)
            job_.items.emplace_back(run, lumi, ++job_.events);
        }
      }
    }

    std::mt19937_64 engine_;
    JobModel job_;
    unsigned quietPercent_ = 0;
  };

}  // namespace septum::test
