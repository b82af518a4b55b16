#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "FWCore/Input/src/EventDetails.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Input/src/InputSurvey.h"
#include "FWCore/Input/src/Linker.h"
#include "FWCore/Input/src/StoredScopes.h"
#include "FWCore/Input/src/TableCollector.h"

namespace septum::internal {

  /// The part of PoolSource that brings back what earlier processes have stored. The job has the products of the
  /// first file or, after a survey, of all.
  class StoredInput {
  public:
    using ItemType = edm::InputSource::ItemType;

    StoredInput(Declarations& source, KeepRules const& inputCommands, EventReader::Options const& options);

    /// The options of a reader that shows it each file.
    EventReader::Options watching(EventReader::Options options);
    /// Whether a column belongs to a stored product, and so is none of the file's own.
    bool owns(std::string const& column) const { return ownedColumns_.contains(column); }
    /// Whether the first file, or a surveyed one, is Septum's. If not, `next` and `putProducts` are not needed.
    bool isUsed() const { return isUsed_; }
    std::shared_ptr<InputHistory const> history() const { return history_; }
    TableCollector& inputTables() const { return *tables_; }

    /// While the job is planned. If it stores columns, or may want products that the first file lacks, this looks at
    /// all files and declares their products.
    void prepareFor(InputDemand demand, bool mayStoreColumns, EventReader const& reader);
    /// Null unless it has.
    InputSurvey const* survey() const { return survey_.get(); }

    /// Once the job is planned, asks for the columns of the products that are needed.
    void requestColumns(EventReader& reader, unsigned& interests);

    /// As those of InputSource. Lumis and runs come before their events, and also without any. Events have no numbers
    /// here.
    bool next(EventReader& reader, edm::EventAuxiliary& identity);
    ItemType itemType() const { return itemType_; }
    /// That of the item which `next` has given.
    unsigned dataSet(EventReader const& reader) const {
      return itemType_ == ItemType::IsEvent ? reader.dataSet() : scopes_.announcedDataSet();
    }
    /// The entry of the open file before which `next` has a run or lumi to give.
    std::uint64_t nextScopeEntry() const { return scopes_.dueEntry(); }
    void seek(EventReader& reader, SourceIndex const& index, std::uint64_t events);

    /// For a chunk of the open file.
    EventDetails detailsOf(Chunk const& chunk) const { return {chunk, fileDetails_, detailPositions_}; }

    // For any thread.
    void putProducts(Chunk const& chunk, std::size_t entry, ProductStore& store) const;
    void eraseProducts(ProductStore& event) const;
    bool hasEventReferences() const { return linker_ && linker_->hasReferences(edm::InEvent); }

    /// Puts the products of a lumi or run at its beginning, and merges later pieces into them at its end.
    void transit(PhaseCall const& call, unsigned dataSet);

  private:
    struct Needed {
      EarlierProduct const* product;
      /// Whether a file may lack it.
      bool isOptional;
      std::vector<unsigned> positions = {};
    };

    /// Does all the reading, so that a damaged file can be skipped before the job has learnt anything from it.
    void inspect(InputFile& file, unsigned dataSet);
    /// Adds one for each product that the job has not met and `inputCommands` keeps; or, if it throws, none.
    void makeReaders(EventFile const& file, FileDescription const& description, std::deque<EarlierProduct>& readers);
    void fileOpened(std::shared_ptr<FileVisit> const& visit);
    void declare(InputFile const& file, FileDescription const& description);
    /// Declares a stored table once more, if the input can read it only by the names of its columns.
    void declareAsWanted(Input const& input, EarlierProduct const& product);
    void compare(EventFile const& opened);
    void checkFurtherProducts(EventFile const& file, FileDescription const& description);
    bool isKeptByOutput(ProductRecord const& record) const;
    bool isAskedFor(ProductRecord const& record) const;
    bool mayWantFurtherProducts() const;
    std::exception_ptr whyUnfitForJoining(InputFile const& file, FileDescription const& description) const;

    Declarations& source_;
    KeepRules const& inputCommands_;
    EventReader::Options const options_;
    InputDemand demand_;
    std::shared_ptr<InputHistory> const history_ = std::make_shared<InputHistory>();
    std::shared_ptr<TableCollector> const tables_;
    std::shared_ptr<InputSurvey const> survey_;
    bool isUsed_ = false, isPlanned_ = false, hasWarned_ = false;
    std::set<std::string> ownedColumns_;
    std::set<std::uint64_t> knownIds_;
    /// From `inspect` until `fileOpened`.
    std::unique_ptr<EventFile> inspected_;
    /// Those of the latest file that was not bad.
    std::optional<FileDescription> description_;
    EventDetails::OfFile fileDetails_;

    std::deque<EarlierProduct> products_;
    std::size_t productsDeclared_ = 0;
    std::vector<Needed> needed_;
    EventDetails::Positions detailPositions_;
    std::optional<Linker> linker_;
    StoredScopes scopes_;

    ItemType itemType_ = ItemType::IsEvent;
    /// Whether the reader stands at an event, or at the end, that is still to be given.
    bool isAhead_ = false, isAtEnd_ = false, isAtStart_ = true;
  };

}  // namespace septum::internal
