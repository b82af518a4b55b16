#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/InputTables.h"
#include "FWCore/Output/plugins/TableContent.h"

namespace septum::internal {

  /// The `Runs` or `LuminosityBlocks` of an output file: those that the job goes through, with their products, and the
  /// entries of its input's table.
  class ScopeTableWriter {
  public:
    struct Options {
      /// Null if the source reads no files.
      InputTables* inputTables;
      KeepRules outputCommands;
      std::string fileName;
    };

    /// A table as a flat file has it.
    struct FlatTable {
      std::string name;
      std::vector<InputTables::TableColumn> columns = {};
      Rows rows = {};
    };

    /// While the job is planned.
    ScopeTableWriter(edm::BranchType branch, KeptProducts const& kept, Options options);

    /// At the end of each in turn. `size` is as in ScopeLeaf.
    void add(ProductAccess const& scope, std::uint64_t size);

    /// Adds its products and columns to the description, and warns of what it lacks. With `lacksEvents`, every entry
    /// of the input is partial.
    SideTable finish(bool lacksEvents, FileDescription& description);
    /// In place of that: the input's entries alone, with their ids and whether they are partial. If the input has no
    /// such table, the ids of the job's own.
    FlatTable finishFlat(bool lacksEvents) const;

  private:
    /// One for each entry of the file's table, and none where that holds no entry of the input's.
    using Entries = std::vector<std::optional<InputTables::Entry>>;

    /// One of the input's columns, for all entries.
    struct CopiedColumn {
      Column values, wholeInput, presence;
      bool isEverAbsent = false, isEverErased = false;
    };

    std::vector<edm::EventID> ownIds() const;
    CopiedColumn copy(InputTables::TableColumn const& column, Entries const& entries) const;
    /// Asks for the input's columns, and returns the fields that products must leave to them.
    std::set<std::string> reserveInputColumns() const;
    void addColumns(InputTables::Table const& input,
                    Entries const& entries,
                    SideTable& table,
                    std::vector<StoredColumn>& described) const;
    void warn(InputTables::Table const& input) const;
    std::vector<InputTables::TableColumn> keptAmong(std::vector<InputTables::TableColumn> columns) const;

    edm::BranchType const branch_;
    Options const options_;
    TableContent const content_;
    Rows rows_ = emptyRows(content_.leaves());
  };

}  // namespace septum::internal
