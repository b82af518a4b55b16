#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Framework/src/KeepRules.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Output/src/InputTables.h"
#include "FWCore/Output/src/Linker.h"
#include "FWCore/Output/src/StoredScopes.h"

namespace septum::internal {

  /// The part of PoolSource that brings back what earlier processes have stored. The first file decides which products
  /// the job has.
  class StoredInput {
  public:
    using ItemType = edm::InputSource::ItemType;

    StoredInput(Declarer& source, KeepRules const& inputCommands, EventReader::Options const& options);

    /// The options of a reader that shows it each file.
    EventReader::Options watching(EventReader::Options options);
    /// Whether a column belongs to a stored product, and so is none of the file's own.
    bool owns(std::string const& column) const { return ownedColumns_.contains(column); }
    /// Whether the first file is one of Septum's. If not, `next` and `putProducts` are not needed.
    bool isUsed() const { return isUsed_; }
    InputTables& inputTables() const { return *history_->tables; }

    /// Gives the columns of a later file that the job has not been shown, so that its outputs can warn of them.
    std::function<std::vector<ProductRecord>(InputFile const&)> findLateColumns;

    /// Once the job is planned, asks for the columns of the products that are needed.
    void requestColumns(EventReader& reader);

    /// As those of InputSource. Lumis and runs come before their events, and also without any. Events have no numbers here.
    bool next(EventReader& reader, edm::EventAuxiliary& identity);
    ItemType itemType() const { return itemType_; }
    /// The entry of the open file before which `next` has a run or lumi to give.
    std::uint64_t nextScopeEntry() const { return scopes_.dueEntry(); }
    void seek(EventReader& reader, SourceIndex const& index, std::uint64_t events);

    // For any thread.
    /// Adds what the file says of the event's time and kind.
    edm::EventAuxiliary withDetails(edm::EventID const& id, Chunk const& chunk, std::size_t row) const;
    void putProducts(Chunk const& chunk, std::size_t entry, ProductStore& store) const;
    void eraseProducts(ProductStore& event) const;
    bool hasEventReferences() const { return linker_ && linker_->hasReferences(edm::InEvent); }

    /// Puts the products of a lumi or run at its beginning, and merges later pieces into them at its end.
    void transit(HookCall const& call);

  private:
    struct Needed {
      EarlierProduct const* product;
      std::vector<unsigned> positions;
    };

    /// Does all the reading, so that a damaged file can be skipped before the job has learnt anything from it.
    void inspect(InputFile& file);
    void makeReaders(InputFile const& file, FileDescription const& description);
    void fileOpened(InputFile& file, std::shared_ptr<FileVisit> const& visit);
    void declare(InputFile const& file, FileDescription const& description);
    void compare(InputFile const& file, FileDescription const* description);

    Declarer& source_;
    KeepRules const& inputCommands_;
    bool const skipsEvents_;
    std::shared_ptr<InputHistory> const history_ = std::make_shared<InputHistory>();
    bool isDecided_ = false, isUsed_ = false, isPlanned_ = false, hasWarned_ = false;
    std::set<std::string> ownedColumns_;
    std::set<std::uint64_t> firstIds_;
    /// That of the latest file that was not bad.
    std::optional<FileDescription> description_;

    std::deque<EarlierProduct> products_;
    std::vector<Needed> needed_;
    std::vector<std::size_t> details_;
    std::optional<Linker> linker_;
    StoredScopes scopes_;

    ItemType itemType_ = ItemType::IsEvent;
    /// Whether the reader stands at an event, or at the end, that is still to be given.
    bool isAhead_ = false, isAtEnd_ = false, isAtStart_ = true;
  };

}  // namespace septum::internal
