#pragma once

#include <string>
#include <vector>

#include "FWCore/Framework/interface/Frameworkfwd.h"

namespace edm::service {

  /// The job's Paths and EndPaths, with their modules' labels. Every job has it.
  class TriggerNamesService {
  public:
    using Strings = std::vector<std::string>;
    using size_type = Strings::size_type;

    TriggerNamesService(std::vector<ParameterSet> const& paths, std::string processName, bool wantSummary);

    std::string const& getProcessName() const { return processName_; }
    bool wantSummary() const { return wantSummary_; }
    size_type size() const { return paths_.names.size(); }

    // In the order of TriggerResults. `find` gives the number of paths for an unknown name; the others throw.
    Strings const& getTrigPaths() const { return paths_.names; }
    std::string const& getTrigPath(size_type path) const { return paths_.names.at(path); }
    size_type findTrigPath(std::string const& name) const { return paths_.find(name); }
    Strings const& getTrigPathModules(size_type path) const { return paths_.modules.at(path); }
    Strings const& getTrigPathModules(std::string const& name) const { return paths_.modulesOf(name); }
    template <class Path>
    std::string const& getTrigPathModule(Path const& path, size_type position) const {
      return getTrigPathModules(path).at(position);
    }

    Strings const& getEndPaths() const { return endPaths_.names; }
    std::string const& getEndPath(size_type path) const { return endPaths_.names.at(path); }
    size_type findEndPath(std::string const& name) const { return endPaths_.find(name); }
    Strings const& getEndPathModules(size_type path) const { return endPaths_.modules.at(path); }
    Strings const& getEndPathModules(std::string const& name) const { return endPaths_.modulesOf(name); }
    template <class Path>
    std::string const& getEndPathModule(Path const& path, size_type position) const {
      return getEndPathModules(path).at(position);
    }

    /// Those of the process that made `results`, which may be an earlier one.
    bool getTrigPaths(TriggerResults const& results, Strings& names) const;
    bool getTrigPaths(TriggerResults const& results, Strings& names, bool& fromPSetRegistry) const {
      return fromPSetRegistry = getTrigPaths(results, names);
    }

  private:
    struct Paths {
      size_type find(std::string const& name) const;
      Strings const& modulesOf(std::string const& name) const;

      Strings names;
      std::vector<Strings> modules;
    };

    Paths paths_, endPaths_;
    std::string processName_;
    bool wantSummary_;
  };

}  // namespace edm::service
