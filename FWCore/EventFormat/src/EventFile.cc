#include "FWCore/EventFormat/interface/EventFile.h"

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/Columns/interface/TreeWriter.h"
#include "FWCore/EventFormat/interface/RealDataMarks.h"

namespace septum::internal {

  namespace {
    bool hasField(InputFile const& table, Leaf const& leaf) {
      auto const found = table.find(leaf.path);
      return found && found->type == leaf.type;
    }

    bool hasLostDescription(InputFile const& file) {
      for (auto const branch : {edm::InRun, edm::InLumi})
        try {
          if (auto const table = file.sibling(tableNames[branch]))
            return std::ranges::all_of(identityLeaves(branch),
                                       [&](Leaf const& leaf) { return hasField(*table, leaf); });
        } catch (edm::Exception const&) {
          continue;  // A flat file's damaged table matters only to a job that copies it.
        }
      return false;
    }
  }  // namespace

  bool seemsWrittenBySeptum(InputFile const& file) {
    return file.sibling(descriptionTable) || hasLostDescription(file);
  }

  EventFile::EventFile(InputFile const& file) : EventFile(file, readDescription(file)) {
    if (!description && hasLostDescription(file))
      throw openError(file.path(), "it is damaged: Septum wrote it, but its description is gone");
    if (!description)
      return;
    auto const refuse = [&](std::string const& field) {
      throw openError(file.path(),
                      "it is damaged: its events lack the field '" + field + "', or have it in another type");
    };
    for (Leaf const& leaf : identityLeaves(edm::InEvent))
      if (!hasField(file, leaf))
        refuse(leaf.path);
    for (auto const& column : description->ownColumns(edm::InEvent))
      if (!file.find(column))
        refuse(column);
  }

  ScopeTableReader const& EventFile::scopes(edm::BranchType branch) const {
    auto& known = scopes_[branch];
    return known ? *known : known.emplace(events, description, branch);
  }

  std::vector<std::string> EventFile::inputColumns() const {
    auto names = events.columnNames();
    std::set<std::string> own;
    if (description) {
      own = description->ownColumns(edm::InEvent);
      for (Leaf const& leaf : eventDetailLeaves())
        own.insert(leaf.path);
    }
    for (auto const& [column, field] : presenceFields())
      own.insert(field);
    std::erase_if(names, [&](std::string const& name) { return own.contains(name); });
    return names;
  }

  std::map<std::string, std::string> EventFile::presenceFields() const {
    if (description)
      return description->presenceFields(edm::InEvent);
    std::map<std::string, std::string> fields;
    constexpr std::string_view prefix = "has_";
    if (events.sibling(realDataTable))
      for (std::string const& name : events.columnNames())
        if (name.starts_with(prefix)) {
          auto const found = events.find(name).value_or(ColumnDescription{});
          std::string const column = name.substr(prefix.size());
          if (found.type == ColumnType{Number::Bool} && found.notes.title == presenceTitle(column))
            fields[column] = name;
        }
    return fields;
  }

}  // namespace septum::internal
