#include "FWCore/EventFormat/interface/RunChecksums.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  namespace {
    constexpr char const* checksumTable = "SeptumRunChecksums";

    Leaves checksumLeaves() { return {{"checksum", {Number::Double}}}; }

    bool isGeneratorSum(std::string const& name, ColumnType type) {
      return type.depth == 0 && (name.starts_with("genEvent") || name.starts_with("sumw"));
    }

    /// In the order of their names, so that the zeros which `merge` fills in change no bit.
    std::vector<double> addedUp(std::map<std::string, Column const*> const& columns, std::size_t entries) {
      std::vector<double> sums(entries);
      for (auto const& [name, column] : columns)
        for (std::size_t entry = 0; entry != entries; ++entry) {
          Column const& values = *column;
          double const value = visit(values.type().element, [&]<class T>(T) { return double(values.value<T>(entry)); });
          sums[entry] += std::isfinite(value) ? value : 0;
        }
      return sums;
    }
  }  // namespace

  SideTable checksumsOf(SideTree const& runs) {
    std::map<std::string, Column const*> columns;
    for (Branch const& branch : runs.branches)
      if (isGeneratorSum(branch.name, runs.rows[branch.leaf].type()))
        columns[branch.name] = &runs.rows[branch.leaf];
    Rows rows = emptyRows(checksumLeaves());
    for (double const sum : addedUp(columns, runs.rows.front().entries()))
      appendNumber(rows.front(), sum);
    return {checksumTable, checksumLeaves(), std::move(rows)};
  }

  bool hasSpoiltSums(InputFile const& file) {
    auto const table = file.sibling(checksumTable);
    auto const runs = table ? file.sibling(tableNames[edm::InRun]) : nullptr;
    if (!runs || runs->entries() != table->entries())
      return false;
    Leaves leaves;
    for (std::string const& name : runs->columnNames())
      if (auto const type = runs->find(name).value_or(ColumnDescription{}).type; type && isGeneratorSum(name, *type))
        leaves.push_back({name, *type});
    Rows const rows = readWhole(*runs, leaves);
    std::map<std::string, Column const*> columns;
    for (std::size_t leaf = 0; leaf != leaves.size(); ++leaf)
      columns[leaves[leaf].path] = &rows[leaf];
    auto const found = addedUp(columns, runs->entries());
    return !std::equal(found.begin(), found.end(), readWhole(*table, checksumLeaves()).front().numbers<double>());
  }

}  // namespace septum::internal
