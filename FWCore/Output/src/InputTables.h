#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Framework/src/KeepRules.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Output/src/FileTable.h"

namespace septum::internal {

  /// Collects the entries of the input files' own `Runs` and `LuminosityBlocks`, such as NanoAOD's, for output modules.
  /// It reads nothing unless one asks. Entries are never combined: only users know which columns are sums.
  class InputTables {
  public:
    struct TableColumn {
      std::string name;
      ColumnType type;
      bool isWanted = false;
    };

    struct Entry {
      edm::EventID id;
      /// One for each of the table's columns, and empty unless that is wanted.
      Rows const* rows;
      std::size_t row;
    };

    struct Table {
      /// Those of the first file that has the table, but for the ids.
      std::vector<TableColumn> columns;
      std::string firstFile;
      /// For each column that is not among them, why.
      std::map<std::string, std::string> leftOut;
      /// What this job or shard carries, in input order.
      std::vector<Entry> entries;
      /// The files with an entry that also covers events which the job has not processed.
      std::vector<std::string> partialFiles;
    };

    InputTables(EventReader::Options options, KeepRules inputCommands)
        : options_(std::move(options)), inputCommands_(std::move(inputCommands)) {}

    // For the source. A flat file has no description.

    /// Before the job is planned.
    void openedEarly(std::shared_ptr<FileVisit> visit, std::optional<FileDescription> const& description);
    void opened(InputFile const& file, std::shared_ptr<FileVisit> visit, std::optional<FileDescription> const&);
    /// Before a seek.
    void forgetFiles() { listings_.clear(); }
    void noteProcessed(ProcessedEvents const& events) { processed_ = events; }

    /// Before `start`: in its format's words, the type of a column of the first events. Empty if they lack it.
    std::string storedTypeOf(std::string const& column) const;

    // For output modules, each of which calls these in turn.

    /// While the job is planned. The caller marks the columns that it wants.
    std::vector<TableColumn>& columnsOf(edm::BranchType branch);
    void start();
    /// Once the input has ended.
    Table const& finished(edm::BranchType branch);

  private:
    /// What one file lists, by branch type.
    struct Listing {
      struct Part {
        std::vector<edm::EventID> ids;
        /// Where each of those is in `rows`.
        std::vector<std::size_t> positions;
        Rows rows;
      };

      std::shared_ptr<FileVisit> visit;
      Part parts[edm::NumBranchTypes] = {};
    };

    std::shared_ptr<InputFile> open(FileVisit const& visit) const;
    void chooseColumns();
    void requireColumns(edm::BranchType branch, FileTable const& here, InputFile const& file) const;
    Listing::Part read(edm::BranchType branch, FileTable const& here);
    void chooseEntries(Listing const& listing);

    EventReader::Options const options_;
    KeepRules const inputCommands_;
    std::vector<std::pair<std::shared_ptr<FileVisit>, std::optional<FileDescription>>> earlyFiles_;
    bool hasColumns_ = false, isStarted_ = false, isFinished_ = false;
    std::deque<Listing> listings_;
    ProcessedEvents processed_;
    Table tables_[edm::NumBranchTypes];
  };

}  // namespace septum::internal
