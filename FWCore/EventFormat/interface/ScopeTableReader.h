#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  /// The `Runs` or `LuminosityBlocks` of any file. An entry is one that the writing job went through, with its
  /// products; or one that a flat file had, with its columns; or both. It must not outlive the file.
  class ScopeTableReader {
  public:
    /// A flat file has no description. Throws FileOpenError if another file lacks the table.
    ScopeTableReader(InputFile const& file, std::optional<FileDescription> const& description, edm::BranchType branch);

    std::uint64_t entries() const { return table ? table->entries() : 0; }
    ColumnDescription describe(std::string const& column) const {
      return table->find(column).value_or(ColumnDescription{});
    }
    /// Whether it is a flat file's table, or has been made from such.
    bool isFromInput() const { return table && (isFlat_ || table->find(fromInputField)); }

    // A flag for each entry.
    std::vector<bool> areFromJob() const { return isFlat_ ? all(false) : flags(fromJobField, true); }
    std::vector<bool> areFromInput() const { return isFlat_ ? all(true) : flags(fromInputField, false); }
    std::vector<bool> arePartial() const { return marksPartial_ ? flags(partialField, false) : all(false); }

    /// All entries of one of the `inputColumns`, as the flat file had them.
    Column read(std::string const& column, ColumnType type) const;

    /// Null if the file has none.
    std::shared_ptr<InputFile> const table;
    /// Without the ids, and without Septum's own.
    std::vector<std::string> inputColumns;

  private:
    std::vector<bool> all(bool value) const { return std::vector(entries(), value); }
    std::vector<bool> flags(char const* field, bool otherwise) const;

    bool isFlat_, marksPartial_;
    std::map<std::string, std::string> wholeInputFields_;
  };

}  // namespace septum::internal
