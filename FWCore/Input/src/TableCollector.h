#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/EventFormat/interface/InputTables.h"
#include "FWCore/Input/src/ReadStretches.h"

namespace septum::internal {

  /// Collects them as the source opens its files. It reads nothing unless an output module asks.
  class TableCollector final : public InputTables {
  public:
    TableCollector(EventReader::Options options, KeepRules inputCommands)
        : options_(std::move(options)), inputCommands_(std::move(inputCommands)) {}

    /// Before the job is planned.
    void openedEarly(std::shared_ptr<FileVisit> visit, std::optional<FileDescription> const& description);
    void opened(EventFile const& file, std::shared_ptr<FileVisit> visit);
    /// Before a seek.
    void forgetFiles();
    /// The reader must live until the outputs are closed.
    void noteProcessed(ProcessedEvents const& events, EventReader const& reader);

    void want(KeepRules const& outputCommands) override { outputCommands_.push_back(outputCommands); }
    std::vector<TableColumn> const& firstColumns(edm::BranchType branch) override;
    void start() override;
    Table const& finished(edm::BranchType branch) override;
    std::set<edm::EventID> const& partlyProcessed(edm::BranchType branch) override;
    Origins const& origins() override;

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
    Listing::Part read(edm::BranchType branch, ScopeTableReader const& here);
    Listing::Part entriesFor(FileSums const& sums, std::string const& path);
    void chooseEntries(Listing const& listing);
    Origins findOrigins() const;

    EventReader::Options const options_;
    KeepRules const inputCommands_;
    std::vector<KeepRules> outputCommands_;
    std::vector<std::pair<std::shared_ptr<FileVisit>, std::optional<FileDescription>>> earlyFiles_;
    bool hasColumns_ = false, isStarted_ = false, isFinished_ = false;
    std::deque<Listing> listings_;
    FileVisits visits_;
    /// By the file's position among the reader's.
    std::map<std::size_t, Origins> fileOrigins_;
    ProcessedEvents processed_;
    EventReader const* reader_ = nullptr;
    std::optional<Origins> origins_;
    std::optional<std::array<std::set<edm::EventID>, edm::NumBranchTypes>> partlyProcessed_;
    Table tables_[edm::NumBranchTypes];
  };

}  // namespace septum::internal
