#include "FWCore/Output/plugins/CarriedTable.h"

#include <map>
#include <optional>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Output/plugins/TableContent.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    /// An entry of the file's table: one of the job's, one of the input's, or both.
    struct JoinedEntry {
      std::optional<std::size_t> own;
      InputTables::Entry const* input;
    };

    /// Of the input's order, only that among entries of one id matters. Shards keep that, so their merged file is the
    /// single job's.
    std::vector<JoinedEntry> pairUp(std::vector<edm::EventID> const& own,
                                    std::vector<InputTables::Entry> const& input) {
      struct Namesakes {
        std::vector<InputTables::Entry const*> input;
        std::size_t used = 0, ownLeft = 0;
      };
      std::map<edm::EventID, Namesakes> byId;
      for (auto const& entry : input)
        byId[entry.id].input.push_back(&entry);
      for (auto const& id : own)
        ++byId[id].ownLeft;

      std::vector<JoinedEntry> joined;
      auto const addUnpaired = [&](Namesakes& each) {
        while (each.ownLeft == 0 && each.used != each.input.size())
          joined.push_back({std::nullopt, each.input[each.used++]});
      };
      auto lowest = byId.begin();
      for (std::size_t row = 0; row != own.size(); ++row) {
        for (; lowest->first < own[row]; ++lowest)
          addUnpaired(lowest->second);
        Namesakes& each = byId[own[row]];
        joined.push_back({row, each.used != each.input.size() ? each.input[each.used++] : nullptr});
        --each.ownLeft;
        addUnpaired(each);
      }
      for (; lowest != byId.end(); ++lowest)
        addUnpaired(lowest->second);
      return joined;
    }
  }  // namespace

  CarriedTable::CarriedTable(edm::BranchType branch,
                             InputTables* tables,
                             KeepRules outputCommands,
                             std::string fileName)
      : branch_(branch), tables_(tables), outputCommands_(std::move(outputCommands)), fileName_(std::move(fileName)) {
    if (!tables)
      return;
    for (Leaf const& leaf : identityLeaves(branch))
      fields_.insert(leaf.path);
    auto& columns = tables->columnsOf(branch);
    std::set<std::string> names = fields_;
    for (auto const& column : columns)
      names.insert(column.name);
    for (std::size_t position = 0; position != columns.size(); ++position) {
      auto& [name, type, isWanted] = columns[position];
      if (outputCommands_.dropsByName(name))
        continue;
      isWanted = true;
      Leaf leaf{pathOfColumn(name, names, fields_), type};
      for (unsigned level = type.isText; level != type.depth; ++level)
        leaf.path += "[]";
      fields_.insert(leaf.field());
      leaves_.push_back(std::move(leaf));
      positions_.push_back(position);
    }
  }

  SideTable CarriedTable::joinedWith(Leaves leaves, Rows own) const {
    auto const* const input = tables_ ? &tables_->finished(branch_) : nullptr;
    if (input)
      warn(*input);
    if (!input || (leaves_.empty() && input->entries.empty()))
      return {tableNames[branch_], std::move(leaves), std::move(own)};

    bool const isLumi = branch_ == edm::InLumi;
    std::vector<edm::EventID> ownIds;
    for (std::size_t row = 0; row != own.front().entries(); ++row)
      ownIds.emplace_back(own[ScopeLeaf::run].value<std::uint32_t>(row),
                          isLumi ? own[ScopeLeaf::lumi].value<std::uint32_t>(row) : 0, 0);

    leaves.insert(leaves.end(), {{fromJobField, {Number::Bool}}, {fromInputField, {Number::Bool}}});
    std::size_t const firstCarried = leaves.size();
    leaves.insert(leaves.end(), leaves_.begin(), leaves_.end());
    Rows rows = emptyRows(leaves);
    for (auto const& [ownRow, entry] : pairUp(ownIds, input->entries)) {
      for (std::size_t leaf = 0; leaf != own.size(); ++leaf)
        if (ownRow)
          rows[leaf].append(own[leaf], *ownRow, 1);
        else if (leaf == ScopeLeaf::run)
          appendNumber<std::uint32_t>(rows[leaf], entry->id.run());
        else if (isLumi && leaf == ScopeLeaf::lumi)
          appendNumber<std::uint32_t>(rows[leaf], entry->id.luminosityBlock());
        else
          appendNothing(rows[leaf]);
      appendNumber(rows[own.size()], ownRow.has_value());
      appendNumber(rows[own.size() + 1], entry != nullptr);
      for (std::size_t leaf = 0; leaf != leaves_.size(); ++leaf)
        if (entry)
          rows[firstCarried + leaf].append((*entry->rows)[positions_[leaf]], entry->row, 1);
        else
          appendNothing(rows[firstCarried + leaf]);
    }
    return {tableNames[branch_], std::move(leaves), std::move(rows)};
  }

  void CarriedTable::warn(InputTables::Table const& input) const {
    constexpr std::size_t mostListed = 20;
    std::string const table = std::string("the table '") + tableNames[branch_] + "' of '" + fileName_ + "'";
    std::vector<std::string> leftOut;
    for (auto const& [name, reason] : input.leftOut)
      if (!outputCommands_.dropsByName(name))
        leftOut.push_back("'" + name + "': " + reason + '.');
    if (!leftOut.empty())
      edm::LogWarning("PoolOutputModule")
          << "These columns are left out of " << table << ":\n  " << join(leftOut, "\n  ", mostListed);
    // A run's number alone claims nothing, but a lumi's stands for its luminosity.
    if (!input.partialFiles.empty() && (branch_ == edm::InLumi || !leaves_.empty()))
      edm::LogWarning("PartlyProcessed") << "Entries in " << table
                                         << " also cover events that the job has not processed, so do not "
                                         << (branch_ == edm::InLumi ? "compute a luminosity from them"
                                                                    : "normalise with their sums")
                                         << ". They come from:\n  " << join(input.partialFiles, "\n  ", mostListed);
  }

}  // namespace septum::internal
