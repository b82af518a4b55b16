#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/InputHistory.h"

namespace septum::internal {

  /// The columns that one output file takes from its input's `Runs` or `LuminosityBlocks`.
  class ScopeTableWriter {
  public:
    /// While the job is planned. `tables` is null if the source reads no files.
    ScopeTableWriter(edm::BranchType branch, InputTables* tables, KeepRules outputCommands, std::string fileName);

    /// Those that products must not take.
    std::set<std::string> const& fields() const { return fields_; }

    /// Makes the file's table from the job's own lumis or runs and the input's, and warns of what it lacks. Adds
    /// the columns that have further fields to `described`. With `lacksEvents`, every entry is partial.
    SideTable joinedWith(Leaves leaves, Rows own, bool lacksEvents, std::vector<StoredColumn>& described) const;

  private:
    /// One for each entry of the file's table, and none where that holds no entry of the input's.
    using Entries = std::vector<std::optional<InputTables::Entry>>;

    void addColumns(InputTables::Table const& input,
                    Entries const& entries,
                    SideTable& table,
                    std::vector<StoredColumn>& described) const;
    void warn(InputTables::Table const& input) const;
    std::vector<InputTables::TableColumn> keptAmong(std::vector<InputTables::TableColumn> columns) const;

    edm::BranchType branch_;
    InputTables* tables_;
    KeepRules outputCommands_;
    std::string fileName_;
    std::set<std::string> fields_{fromJobField, fromInputField, partialField};
  };

}  // namespace septum::internal
