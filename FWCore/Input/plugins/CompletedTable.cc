#include "FWCore/Input/plugins/CompletedTable.h"

#include <algorithm>

namespace septum::internal {

  CompletedTable::CompletedTable(TableLayout const& layout, std::vector<Column const*> const& columns)
      : columns_(columns) {
    std::size_t const entries = columns[0]->entries();
    bool const isList = hasListsOfRows(*columns[0], layout.columns[0]);
    std::vector<std::size_t> rows(entries, isList ? 0 : 1);
    for (std::size_t entry = 0; entry != entries; ++entry) {
      bool hasMember = false, lacksRequired = false;
      for (std::size_t member = 0; member != columns.size(); ++member)
        if (columns[member]->isNull(entry))
          lacksRequired |= !layout.columns[member].hasDefault;
        else if (!std::exchange(hasMember, true) && isList)
          rows[entry] = columns[member]->offsets()[entry + 1] - columns[member]->offsets()[entry];
      if (!hasMember || lacksRequired)
        absences_.markNull(entry);
    }

    for (std::size_t member = 0; member != columns.size(); ++member) {
      Column const& stored = *columns[member];
      if (!stored.hasNulls())
        continue;
      Column& copy = copies_.emplace_back(stored.type());
      columns_[member] = &copy;
      for (std::size_t entry = 0; entry != entries;) {
        std::size_t const first = entry;
        while (entry != entries && !stored.isNull(entry))
          ++entry;
        copy.append(stored, first, entry - first);
        std::size_t values = 0;
        for (; entry != entries && stored.isNull(entry); ++entry) {
          values += rows[entry];
          if (isList)
            copy.addList(0, rows[entry]);
        }
        ColumnLayout const& column = layout.columns[member];
        if (column.isArray())
          copy.addLists(isList, values, column.arrayLength);
        layout.fillWithDefault(member, copy.addNumbers(values * column.numbersInRow()), values);
      }
    }
  }

}  // namespace septum::internal
