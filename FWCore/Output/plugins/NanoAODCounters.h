#pragma once

#include <map>
#include <set>
#include <string>

#include "FWCore/Columns/interface/FileReader.h"
#include "FWCore/Columns/interface/TreeWriter.h"

namespace septum::internal {

  /// Tells which lists of a tree form a collection, by giving them the same counter.
  class NanoAODCounters {
  public:
    /// For each of the input's columns, whether it is written or not, before any other call.
    void addColumn(std::string const& name, ColumnType type, ColumnNotes const& notes);

    /// The counter of a table, whose branches begin with its name.
    std::string ofCollection(std::string const& name);
    /// That of the collection whose name is the longest beginning of the list's. If there is none, a list that
    /// `mayFound` one does so, as `Muon` for `Muon_pt`; any other is a collection by itself.
    std::string ofList(std::string const& name, bool mayFound);
    bool hasCollection(std::string const& name) const { return !find(name).empty(); }

    /// The counter's own branch, which is like the input's. `leaf` is one of its lists.
    Branch branchOf(std::string const& counter, std::size_t leaf) const;

  private:
    std::string find(std::string const& collection) const;

    /// The input's columns that could be counters.
    std::map<std::string, Branch> integers_;
    /// By the first part of their names, the counters that the input gives its lists.
    std::map<std::string, std::set<std::string>> stated_;
    std::set<std::string> made_;
  };

}  // namespace septum::internal
