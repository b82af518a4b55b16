#pragma once

#include <span>
#include <string>
#include <vector>

#include "FWCore/Planner/interface/Module.h"

namespace septum::internal {

  /// What a Path needs of a module's verdict in order to go on.
  enum class Needs : unsigned char { Nothing, Pass, Reject };

  struct PathEntry {
    unsigned module;
    Needs needs;
    /// Whether what follows waits for everything up to here.
    bool endsSegment;
    /// How many segments end before it.
    unsigned segment = 0;
  };

  struct Path {
    std::string name;
    bool isEndPath;
    std::vector<PathEntry> entries;
  };

  /// Where a module stands.
  struct Place {
    unsigned path, position;
  };

  /// The job's Paths, followed by its EndPaths.
  class Paths {
  public:
    Paths(std::vector<edm::ParameterSet> const& configurations, Modules const& modules);

    std::vector<Path> const& all() const { return paths_; }
    /// Without the EndPaths.
    std::vector<std::string> const& triggerNames() const { return triggerNames_; }
    /// In the order of the paths, with only the first place on each. Empty for a module that runs on demand.
    std::span<Place const> placesOf(unsigned module) const;
    /// Null if the module is not on that path.
    Place const* placeOf(unsigned module, unsigned path) const;

  private:
    std::vector<Path> paths_;
    std::vector<std::string> triggerNames_;
    std::vector<std::vector<Place>> places_;
  };

  /// An output module's `SelectEvents`: it wants the events for which any clause holds.
  class Selection {
  public:
    Selection(Module const& output, Paths const& paths);

    bool wantsAll() const { return clauses_.empty(); }
    /// Those of this process that it needs.
    std::vector<unsigned> paths() const;
    bool accepts(ProductStore const& event) const;

  private:
    /// Holds if any of the paths passed or, negated, if all of them rejected the event.
    struct Clause {
      bool negated;
      std::vector<unsigned> paths;
      /// For an earlier process, the cell of its TriggerResults. Its Paths may differ from file to file.
      unsigned cell = 0;
      std::string pattern = {}, text = {};
    };

    static bool holdsForEarlier(Clause const& clause, edm::TriggerResults const& results);

    std::vector<Clause> clauses_;
  };

}  // namespace septum::internal
