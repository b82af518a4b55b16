#include "FWCore/EventFormat/interface/EventFile.h"

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"

namespace septum::internal {

  namespace {
    bool hasField(InputFile const& table, Leaf const& leaf) {
      auto const found = table.find(leaf.path);
      return found && found->type == leaf.type;
    }
  }  // namespace

  bool hasLostDescription(InputFile const& file) {
    for (auto const branch : {edm::InRun, edm::InLumi})
      try {
        if (auto const table = file.sibling(tableNames[branch]))
          return std::ranges::all_of(identityLeaves(branch), [&](Leaf const& leaf) { return hasField(*table, leaf); });
      } catch (edm::Exception const&) {
        continue;  // A flat file's damaged table matters only to a job that copies it.
      }
    return false;
  }

  std::optional<FileDescription> readIntactDescription(InputFile const& file) {
    auto description = readDescription(file);
    if (!description && hasLostDescription(file))
      throw openError(file.path(), "it is damaged: Septum wrote it, but its description is gone");
    if (!description)
      return description;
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
    return description;
  }

}  // namespace septum::internal
