#pragma once

#include <atomic>
#include <set>
#include <vector>

#include "FWCore/Planner/interface/Module.h"
#include "FWCore/Planner/interface/Paths.h"

namespace septum::internal {

  /// How far a module has got with one event. From `NotRun` on, it is done.
  enum class Mark : unsigned char {
    Idle,
    /// It is being called on another thread, or waits for a resource or for its outside work.
    Busy,
    /// Its `acquire` or its batch is done, and its event method is next.
    Prepared,
    NotRun,
    Passed,
    Rejected,
    Failed,
  };
  constexpr bool isDone(Mark mark) { return mark >= Mark::NotRun; }

  enum class Op : unsigned char {
    /// Runs the module, unless it is done. That includes its `acquire`, or its batch.
    Call,
    /// Ends the path, which has got to its last position.
    Accept,
    /// Ends the path and skips, unless the module at this position lets it go on.
    Decide,
    /// Skips if the path has ended. It heads a path's steps where they go on after those of others.
    Guard,
    /// Tells the services that the path begins.
    Announce,
    /// Skips an output module, and what is made for it alone, unless its selection wants the event.
    Select,
    /// Waits until the event's lumi is open.
    EnterLumi,
    /// No later module watches lumis, so the event's lumi may end.
    LeaveLumi,
    /// Waits for the work that the module has left.
    Drain,
    /// The last step, which is never taken.
    End,
  };

  /// One cache line, with all that a plain call reads.
  struct alignas(64) Step {
    static constexpr unsigned none = ~0U;
    /// Why a call needs more than the module's method. Every step has `forCarefulEvents`.
    enum Care : unsigned char { forCarefulEvents = 1, takesResources = 2, hasWriteLimit = 4, isRequested = 8 };

    /// A service may add `isRequested` at any time.
    unsigned char care() const { return std::atomic_ref(careBits).load(std::memory_order_relaxed); }

    Op op;
    /// For `Call`, the mark at which the event method is due; for `Decide`, the one that ends the path.
    Mark mark = Mark::Idle;
    mutable unsigned char careBits = forCarefulEvents;
    unsigned module = 0;
    decltype(ModuleClass::process) process = nullptr;
    Ports ports = {};
    unsigned path = none;
    /// A position on the path; for `Select`, the index of the selection.
    unsigned detail = 0;
    /// How many steps further a skip leads.
    unsigned skip = 0;
    /// The module that it is called for, if it runs on demand.
    unsigned consumer = none;
  };

  /// What the job's services can see of its events.
  struct Observers {
    bool ofSource = false, ofEvents = false, ofPathBegins = false, ofPathEnds = false, ofCalls = false;
    /// Whether one may keep state for a stream's current event.
    bool keepState = false;
    bool ofLumis = false;
    /// Whether every stream must begin and end each run, or each lumi, even if no module wants that.
    bool ofStreamRuns = false, ofStreamLumis = false;
  };

  /// What is done about lumis.
  struct LumiPlan {
    /// If not, nobody could tell one from the next, and they are neither begun nor ended.
    bool isTracked = false;
    /// Whether events wait for their lumi before the first step. Otherwise they do at an `EnterLumi`, if at all.
    bool isEnteredFirst = false;
    /// Whether there is a `LeaveLumi`. Otherwise a lumi waits for the end of its events.
    bool isLeftEarly = false;
    /// Whether the source may read an event only once its lumi is open.
    bool enclosesReading = false;
    /// Whether an event may wait for a batch, and so change its stream, while it is in its lumi.
    bool enclosesBatches = false;
    bool isWatchedByStreams = false;
    /// How many may be open at once.
    unsigned concurrent = 1;
  };

  /// What is done for each event: one list of steps, in which every jump goes forwards.
  struct Program {
    /// What a module waits for.
    struct Needs {
      std::vector<unsigned> producers, paths;
    };

    /// A batched module's step that a whole batch can go on to, with nothing done for its events in between.
    struct Follower {
      unsigned step = Step::none;
      bool takesRanges = false;
    };

    std::vector<Step> steps;
    /// Whether each step follows all that it may need. If not, every event checks that as it goes.
    bool isOrdered = true;
    bool hasAsyncModules = false;
    /// By module.
    std::vector<Needs> needs;
    std::vector<Selection> selections;
    LumiPlan lumis;

    /// The calls whose resources are taken once for many events. They cut the steps into stages.
    std::vector<unsigned> sharedCalls;
    /// The batched modules, by `BatchSettings::index`.
    std::vector<unsigned> batched;
    /// By step.
    std::vector<Follower> followers;
    /// The batched module's step that a source's ranges go to as they are, if there is one.
    unsigned firstBatch = Step::none;
    /// False if, after those batches, one event can stand for all that share them.
    bool visitsEveryEvent = true;
    /// The source's products that only a selected event, or one that joins a batch by itself, needs in its store.
    std::set<unsigned> lateCells;
  };

  Program planEvents(Modules const& modules, Paths const& paths, Options const& options, Observers const& observers);

  /// The modules that take part in the begin or end of a run or lumi, in the order of their calls.
  std::vector<Module*> planTransition(Phase phase, Modules const& modules);

  /// The modules that put, at `transition`, what `module` reads. Never the source, whose products come first.
  std::vector<unsigned> producersFor(Module const& module, edm::Transition transition);
  /// The paths whose ends `module` waits for.
  std::vector<unsigned> decidingPaths(Module const& module, Paths const& paths);

}  // namespace septum::internal
