#pragma once

#include <atomic>
#include <vector>

#include "FWCore/Scheduler/src/Module.h"
#include "FWCore/Scheduler/src/Paths.h"

namespace septum::internal {

  /// One step of a node. `Demand` and `Await` never wait; every other step first waits for what those named.
  enum class Op : unsigned char {
    /// Needs the node `target`, and starts it.
    Demand,
    /// Needs the module `target`, which a path starts. Starts the node `detail`, which ends the wait if none does.
    Await,
    /// Takes the resource number `detail` of the node's module.
    Take,
    /// Calls `acquire`, and waits for its holders.
    Acquire,
    /// Waits for a batch of the plan's batched module number `target`.
    Gather,
    /// Calls the module's event method. Ends the node.
    Call,
    /// Calls the module's methods for a run or lumi. Ends the node.
    Transit,
    /// Deals with the outcome of a careful call. Ends the node, unless `produce` is still to come.
    Settle,
    /// Tells the services that the path `target` begins.
    Announce,
    /// Ends the path `target` unless its module at position `detail` lets it go on.
    Decide,
    /// Ends the path `target`, which has reached its last position, `detail`.
    Accept,
    /// Ends the node unless the selection `target` wants the event.
    Select,
    /// All paths of the module `target` have ended: ends that node too, if it was never started.
    Skip,
    /// Waits for the work that the module `target` has left behind, or else passes over the next step.
    Drain,
    /// Deals with the outcome of that work.
    Drained,
    /// Ends the node.
    Finish,
  };

  struct Step {
    Op op;
    /// The node that it belongs to.
    unsigned node;
    unsigned target = 0, detail = 0;
  };

  /// It repeats what a call needs of its module, so that the fast path reads one cache line.
  struct alignas(64) Node {
    /// Reasons to leave the fast path for this module.
    enum Care : unsigned char { isLong = 1, hasWriteLimit = 2 };

    std::atomic_ref<unsigned char> care() const { return std::atomic_ref(careBits); }

    Step const* first = nullptr;
    /// Null for the nodes of paths and the like.
    Module* module = nullptr;
    decltype(ModuleMaker::process) process = nullptr;
    /// Empty outside events, whose products alone are reset with the nodes.
    Ports ports = {};
    bool hasResources = false;
    mutable unsigned char careBits = 0;
  };

  /// What is to be done in one phase, as a flat program for each node. A module's node has the module's id.
  struct Plan {
    Phase phase = Phase::Event;
    std::vector<Step> steps;
    std::vector<Node> nodes;
    /// It demands all that must run.
    unsigned root = 0;
    /// The nodes of the paths follow one another from here.
    unsigned firstPath = 0;
    std::vector<Selection> selections;
    /// The modules that work on batches.
    std::vector<unsigned> batched;
    /// Those that are told of every event's end.
    std::vector<Module*> watchingEnds;

    bool isEmpty() const { return nodes[root].first->op == Op::Finish; }
  };

  Plan planEvents(Modules const& modules, Paths const& paths, Sharing sharing, bool announcePaths);
  Plan planTransition(Phase phase, Modules const& modules);

  /// The modules that put, at `transition`, what `module` reads. Never the source, whose products come first.
  std::vector<unsigned> producersFor(Module const& module, edm::Transition transition);
  /// The paths whose ends `module` waits for.
  std::vector<unsigned> decidingPaths(Module const& module, Paths const& paths);

}  // namespace septum::internal
