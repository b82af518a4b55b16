#include "FWCore/EventFormat/interface/ScopeTableReader.h"

#include <algorithm>
#include <set>

#include "FWCore/Columns/interface/FileNames.h"

namespace septum::internal {

  ScopeTableReader::ScopeTableReader(InputFile const& file,
                                     std::optional<FileDescription> const& description,
                                     edm::BranchType branch)
      : table(file.sibling(tableNames[branch])),
        isFlat_(!description),
        marksPartial_(description ? description->formatVersion > 1
                                  : table && describe(partialField).notes.title == partialTitle) {
    if (description && !table)
      throw openError(file.path(), std::string("it is damaged: its table '") + tableNames[branch] + "' is missing");
    if (!isFromInput())
      return;
    std::set<std::string> own;
    if (marksPartial_)
      own.insert(partialField);
    if (description) {
      own.merge(description->ownColumns(branch));
      own.insert({fromJobField, fromInputField});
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
        inputColumns.push_back(name);
    }
  }

  std::vector<bool> ScopeTableReader::flags(char const* field, bool otherwise) const {
    auto values = all(otherwise);
    if (table->find(field))
      std::copy_n(readWhole(*table, {{field, {Number::Bool}}}).front().numbers<bool>(), values.size(), values.begin());
    return values;
  }

  Column ScopeTableReader::read(std::string const& column, ColumnType type) const {
    auto const whole = wholeInputFields_.find(column);
    Column values{type};
    table->open({whole == wholeInputFields_.end() ? column : whole->second, type}).read(0, entries(), values);
    return values;
  }

}  // namespace septum::internal
