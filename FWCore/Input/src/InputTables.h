#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/EventFormat/interface/FileTable.h"
#include "FWCore/Framework/interface/detail/KeepRules.h"
#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  /// Collects the entries of the input files' own `Runs` and `LuminosityBlocks`, such as NanoAOD's, for output modules.
  /// It reads nothing unless one asks. Entries are never combined: only users know which columns are sums.
  class InputTables {
  public:
    struct TableColumn {
      std::string name;
      /// One that holds the values of every file.
      ColumnType type;
      /// Whether the first file that has the table, or a file whose entries are carried, has it.
      bool isCarried = false;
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
      /// In the order of their first appearance, and without the ids.
      std::vector<TableColumn> columns;
      /// For each column that is not among them, why.
      std::map<std::string, std::string> leftOut;
      /// What this job or shard carries, in input order.
      std::vector<Entry> entries;
      /// The files with an entry of which the job has processed only a part.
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

    // For output modules, each of which calls these in turn.

    /// While the job is planned: asks for the columns that these commands do not drop.
    void want(KeepRules const& outputCommands) { outputCommands_.push_back(outputCommands); }
    /// Those that are known by then.
    std::vector<TableColumn> const& firstColumns(edm::BranchType branch);
    void start();
    /// Once the input has ended.
    Table const& finished(edm::BranchType branch);

  private:
    /// What one file lists, by branch type.
    struct Listing {
      struct Part {
        std::vector<edm::EventID> ids;
        /// Where each of those is in the values.
        std::vector<std::size_t> positions;
        Values values;
        /// By position.
        std::vector<bool> arePartial;
      };

      std::shared_ptr<FileVisit> visit;
      Part parts[edm::NumBranchTypes] = {};
      /// All that it lists, which in one of Septum's files are more than those of its input.
      std::vector<edm::EventID> lumis = {};
    };

    std::shared_ptr<InputFile> open(FileVisit const& visit) const;
    void chooseColumns();
    bool isWanted(std::string const& column) const;
    /// Throws if a wanted column has a type that does not go with that in earlier files.
    void addColumn(edm::BranchType branch, std::string const& name, ColumnType type, std::string const& path);
    Listing::Part read(edm::BranchType branch, FileTable const& here);
    void chooseEntries(Listing const& listing);

    EventReader::Options const options_;
    KeepRules const inputCommands_;
    std::vector<KeepRules> outputCommands_;
    std::vector<std::pair<std::shared_ptr<FileVisit>, std::optional<FileDescription>>> earlyFiles_;
    bool hasColumns_ = false, isStarted_ = false, isFinished_ = false;
    std::deque<Listing> listings_;
    ProcessedEvents processed_;
    Table tables_[edm::NumBranchTypes];
  };

}  // namespace septum::internal
