#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/EventFormat/interface/ProductReader.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Input/src/EventSelection.h"
#include "FWCore/Input/src/Linker.h"

namespace septum::internal {

  /// The runs and lumis that the input files hold, and their products. One that comes in adjacent pieces, as at the
  /// end of one file and the start of the next, is one run or lumi to the job.
  class StoredScopes {
  public:
    using ItemType = edm::InputSource::ItemType;
    static constexpr std::uint64_t endOfInput = ~std::uint64_t{0};

    StoredScopes(std::deque<EarlierProduct> const& products, EventSelection selection)
        : products_(products), selection_(std::move(selection)) {}

    /// For each file in turn. Entries then count from its start. If it throws, nothing has changed.
    void fileOpened(EventFile const& file, unsigned dataSet, bool isSelectedFrom);

    /// Says that `begin` and `end` will be called for lumis, as they always are for runs.
    void followLumis() { followsLumis_ = true; }

    std::uint64_t dueEntry() const { return dueEntry_; }
    /// Whether a piece may have to be announced before the event at `entry`.
    bool isDue(std::uint64_t entry) const { return entry >= dueEntry_; }
    /// Gives the next such piece; IsEvent once there is none.
    ItemType announce(std::uint64_t entry, edm::EventAuxiliary& identity);
    unsigned announcedDataSet() const { return announcedDataSet_; }

    /// Forgets all pieces, before a seek.
    void reset();
    /// Passes over the pieces that end before the event at `entry`.
    void skipTo(std::uint64_t entry);
    /// The same, for an event that another shard has: that also counts the piece which it lies in.
    void skipPast(std::uint64_t entry);

    // These two may be called while events are read. They return the products whose references are to be linked.

    /// Puts the products of the first piece.
    Linker::Holders begin(ProductAccess& scope, unsigned dataSet);
    /// Merges those of the other pieces into them.
    Linker::Holders end(ProductAccess& scope);

  private:
    /// The runs or the lumis of one file.
    struct Table {
      struct Columns {
        /// Empty if the file lacks the product.
        std::vector<unsigned> positions;
        /// It matters only if the product is needed.
        std::exception_ptr error;
      };

      std::string path;
      Rows rows;
      /// False for an entry that only carries one of an input's table.
      std::vector<bool> isFromJob;
      /// For each of `products_`.
      std::vector<Columns> products = {};
      /// Those of `rows`.
      std::vector<Column const*> addresses = {};
    };

    struct Piece {
      std::shared_ptr<Table const> table;
      std::size_t entry = 0;
      /// False if another shard adds up its mergeable products.
      bool counts = true;

      bool isSame(Piece const& other) const { return table == other.table && entry == other.entry; }
      template <class T>
      T value(std::size_t leaf) const {
        return table->rows[leaf].value<T>(entry);
      }
    };

    /// A lumi's piece and its run's; or, with no table for the lumi, a run without lumis.
    struct Item {
      Piece run, lumi;
      /// The entries of its events; both 0 once a later file is open.
      std::uint64_t first, end;
      unsigned dataSet = 0;
      /// Whether the selection applies to it.
      bool isSelectedFrom = true;

      edm::EventID id() const;
    };

    /// A run or lumi of the job.
    struct Scope {
      edm::EventID id;
      unsigned dataSet;
      std::vector<Piece> pieces = {};
      ProductStore const* store = nullptr;
      /// How many of the pieces have gone into its products.
      std::size_t used = 0;
      /// For each product, where it is and the piece that it was made from.
      std::vector<std::pair<void*, std::size_t>> made = {};
    };

    std::shared_ptr<Table const> readTable(EventFile const& file,
                                           FileDescription const& description,
                                           edm::BranchType branch) const;
    std::vector<Item> readItems(EventFile const& file, FileDescription const& description) const;
    bool accepts(Item const& item) const;
    void addPiece(edm::BranchType branch, edm::EventID const& id, Piece const& piece);
    void popItem();
    void use(Scope& scope, std::size_t product, ProductAccess& access) const;
    Linker::Holders holdersIn(Scope const& scope) const;
    std::optional<StoredRow> rowOf(Piece const& piece, std::size_t product) const;

    std::deque<EarlierProduct> const& products_;
    EventSelection const selection_;
    std::deque<Item> items_;
    std::uint64_t dueEntry_ = endOfInput;
    unsigned announcedDataSet_ = 0;
    Piece lastRun_, skippedRun_;
    bool isLumiOpen_ = false, followsLumis_ = false;

    std::mutex mutex_;
    /// Those that have been announced and have not ended.
    std::deque<Scope> scopes_[edm::NumBranchTypes];
  };

}  // namespace septum::internal
