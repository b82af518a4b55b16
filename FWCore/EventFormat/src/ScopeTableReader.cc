#include "FWCore/EventFormat/interface/ScopeTableReader.h"

#include <algorithm>
#include <set>

namespace septum::internal {

  ScopeTableReader::ScopeTableReader(InputFile const& file,
                                     std::optional<FileDescription> const& description,
                                     edm::BranchType branch)
      : table(file.sibling(tableNames[branch])),
        isFlat_(!description),
        marksPartial_(description && description->formatVersion > 1) {
    if (table && description && !table->find(fromInputField))
      table.reset();
    if (!table)
      return;
    std::set<std::string> own;
    if (description) {
      own = description->ownColumns(branch);
      own.insert({fromJobField, fromInputField});
      if (marksPartial_)
        own.insert(partialField);
      table->setPresenceFields(description->presenceFields(branch));
      for (StoredColumn const& column : description->columns)
        if (column.table == tableNames[branch] && !column.wholeInputField.empty())
          wholeInputFields_[column.name] = column.wholeInputField;
      for (Leaf const& leaf : identityLeaves(branch))
        own.insert(leaf.path);
    }
    for (std::string const& name : table->columnNames()) {
      auto const type = describe(name).type;
      bool const hasNameOfId = name == "run" || (branch == edm::InLumi && name == "luminosityBlock");
      if (!own.contains(name) && !(hasNameOfId && type && type->depth == 0 && isInteger(type->element)))
        columns.push_back(name);
    }
  }

  std::vector<bool> ScopeTableReader::areFromInput() const {
    return isFlat_ ? std::vector(entries(), true) : readFlags(*table, fromInputField);
  }

  std::vector<bool> ScopeTableReader::arePartial() const {
    return marksPartial_ ? readFlags(*table, partialField) : std::vector(entries(), false);
  }

  Column ScopeTableReader::read(std::string const& column, ColumnType type) const {
    auto const whole = wholeInputFields_.find(column);
    Column values{type};
    table->open({whole == wholeInputFields_.end() ? column : whole->second, type}).read(0, entries(), values);
    return values;
  }

}  // namespace septum::internal
