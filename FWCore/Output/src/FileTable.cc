#include "FWCore/Output/src/FileTable.h"

#include <algorithm>
#include <set>

namespace septum::internal {

  FileTable::FileTable(InputFile const& file, std::optional<FileDescription> const& description, edm::BranchType branch)
      : table(file.sibling(tableNames[branch])), isFlat_(!description) {
    if (table && description && !table->find(fromInputField))
      table.reset();
    if (!table)
      return;
    std::set<std::string> own;
    if (description) {
      own = description->columnsOfProducts(branch);
      own.insert({fromJobField, fromInputField});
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

  std::vector<bool> FileTable::areFromInput() const {
    return isFlat_ ? std::vector(entries(), true) : readFlags(*table, fromInputField);
  }

}  // namespace septum::internal
