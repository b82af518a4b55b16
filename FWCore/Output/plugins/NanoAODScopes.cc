#include "FWCore/Output/plugins/NanoAODScopes.h"

#include <algorithm>
#include <map>
#include <set>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Output/plugins/NanoAODCounters.h"
#include "FWCore/Output/plugins/NanoAODNames.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    bool haveSameLengths(Column const& left, Column const& right) {
      return std::equal(left.offsets(), left.offsets() + left.entries() + 1, right.offsets());
    }
  }  // namespace

  // The job is over by now, so a clash of names or lengths is got round, and not refused.
  SideTree nanoAODTreeOf(ScopeTableWriter::FlatTable table, std::string const& fileName) {
    NanoAODCounters counters;
    for (auto const& column : table.columns)
      counters.addColumn(column.name, column.type, column.notes);

    Branches wanted;
    std::map<std::string, std::size_t> firstLists;
    std::vector<std::string> leftOut;
    for (std::size_t leaf = 0; leaf != table.columns.size(); ++leaf) {
      auto const& column = table.columns[leaf];
      if (column.type.isText || column.type.depth > 1) {
        leftOut.push_back("'" + column.name + "' (" + column.type.name() + ')');
        continue;
      }
      Branch& branch =
          wanted.emplace_back(Branch{branchNameFor(column.name), column.notes.title, column.type.element, leaf});
      if (column.type.depth == 0)
        continue;
      branch.counter =
          column.notes.counter.empty() ? counters.ofList(branch.name, false) : branchNameFor(column.notes.counter);
      while (!haveSameLengths(table.rows[firstLists.try_emplace(branch.counter, leaf).first->second], table.rows[leaf]))
        branch.counter += '_' + branch.name;
    }
    if (!leftOut.empty())
      edm::LogWarning("UnstorableProduct")
          << "NanoAOD has no form for these columns, so they are left out of the tree '" << table.name << "' of '"
          << fileName << "': " << join(leftOut) << '.';

    SideTree tree{table.name, {}, std::move(table.rows)};
    std::set<std::string> taken;
    for (Branch& branch : wanted) {
      if (branch.counter.empty() && isInteger(branch.type) && firstLists.contains(branch.name))
        continue;
      if (!branch.counter.empty() && firstLists.at(branch.counter) == branch.leaf)
        tree.branches.push_back(counters.branchOf(branch.counter, branch.leaf));
      while (firstLists.contains(branch.name) || !taken.insert(branch.name).second)
        branch.name += '_';
      tree.branches.push_back(std::move(branch));
    }
    return tree;
  }

  SideTree nanoAODTreeOf(SideTable table) {
    ScopeTableWriter::FlatTable flat{.name = table.name, .rows = std::move(table.rows)};
    for (Leaf const& leaf : table.leaves)
      flat.columns.push_back({leaf.field(), leaf.type});
    return nanoAODTreeOf(std::move(flat), {});
  }

}  // namespace septum::internal
