#include "FWCore/PluginManager/src/TableClash.h"

#include <typeindex>
#include <unordered_map>

#include "FWCore/Table/interface/detail/TableDeclaration.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  void refuseClashingTables() {
    std::unordered_map<std::type_index, TableDeclaration const*> byType;
    for (auto const* table = latestTableDeclaration; table != nullptr; table = table->earlier) {
      TableDeclaration const& other = *byType.emplace(*table->row, table).first->second;
      if (other.digest == table->digest && *other.columnTypes == *table->columnTypes)
        continue;
      throw edm::Exception(edm::errors::Configuration)
          << "Two different tables are named " << typeName(*table->row) << ":\n  " << table->file << ": "
          << table->columns << "\n  " << other.file << ": " << other.columns
          << "\nC++ takes them for one type, so their columns would be mixed up. Declare each in a namespace of its "
             "own.";
    }
  }

}  // namespace septum::internal
