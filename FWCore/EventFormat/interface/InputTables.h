#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/FileReader.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/EventFormat/interface/Origins.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace septum::internal {

  /// The entries of the input files' own `Runs` and `LuminosityBlocks`, such as NanoAOD's, for output modules. Entries
  /// are never combined: only users know which columns are sums.
  class InputTables {
  public:
    struct TableColumn {
      std::string name;
      /// One that holds the values of every file.
      ColumnType type;
      /// Whether the first file that has the table, or a file whose entries are carried, has it.
      bool isCarried = false;
      ColumnNotes notes = {};
    };

    /// The wanted columns of one file's table.
    using Values = std::map<std::string, Column>;

    struct Entry {
      edm::EventID id;
      Values const* values;
      std::size_t row;
      /// Whether it also covers events that this job, or an earlier one, has not processed.
      bool isPartial;
    };

    struct Table {
      /// Whether any file that the job has opened has such a table, though this shard may carry none of its entries.
      bool isInInput = false;
      /// In the order of their first appearance, and without the ids.
      std::vector<TableColumn> columns;
      /// For each column that is not among them, why.
      std::map<std::string, std::string> leftOut;
      /// What this job or shard carries, in input order.
      std::vector<Entry> entries;
      /// The files with an entry of which the job has processed only a part.
      std::vector<std::string> partialFiles;
    };

    // Each output module calls these in turn.

    /// While the job is planned: asks for the columns that these commands do not drop.
    virtual void want(KeepRules const& outputCommands) = 0;
    /// Those that are known by then.
    virtual std::vector<TableColumn> const& firstColumns(edm::BranchType branch) = 0;
    virtual void start() = 0;
    /// Once the input has ended.
    virtual Table const& finished(edm::BranchType branch) = 0;
    /// Then too, for an input without such tables: the runs or lumis of which the job has left out some events.
    virtual std::set<edm::EventID> const& partlyProcessed(edm::BranchType branch) = 0;
    /// Then too: those of the events that this job or shard has processed.
    virtual Origins const& origins() = 0;

  protected:
    ~InputTables() = default;
  };

}  // namespace septum::internal
