#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  /// A flat file's `Runs` or `LuminosityBlocks`, or what one of Septum's files carries of such tables. It must not
  /// outlive the file.
  class ScopeTableReader {
  public:
    /// A flat file has no description.
    ScopeTableReader(InputFile const& file, std::optional<FileDescription> const& description, edm::BranchType branch);

    std::uint64_t entries() const { return table ? table->entries() : 0; }
    ColumnDescription describe(std::string const& column) const {
      return table->find(column).value_or(ColumnDescription{});
    }
    /// For each entry, whether it holds one of a flat file.
    std::vector<bool> areFromInput() const;
    /// For each entry, whether an earlier job has marked it as partial.
    std::vector<bool> arePartial() const;
    /// All entries of a column, as the flat file had them.
    Column read(std::string const& column, ColumnType type) const;

    /// Null if the file has none.
    std::shared_ptr<InputFile> table;
    /// Without the ids, and without Septum's own.
    std::vector<std::string> columns;

  private:
    bool isFlat_, marksPartial_;
    std::map<std::string, std::string> wholeInputFields_;
  };

}  // namespace septum::internal
