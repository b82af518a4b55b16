#include "FWCore/Input/src/StoredScopes.h"

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/Engine/interface/UntypedAccess.h"

namespace septum::internal {

  namespace {
    bool areEqual(StoredRow const& left, StoredRow const& right, std::size_t leaves) {
      for (std::size_t leaf = 0; leaf != leaves; ++leaf)
        if (left.column(leaf) && right.column(leaf) &&
            !haveSameEntry(*left.column(leaf), left.entry, *right.column(leaf), right.entry))
          return false;
      return true;
    }
  }  // namespace

  edm::EventID StoredScopes::Item::id() const {
    return {run.value<std::uint32_t>(ScopeLeaf::run), lumi.table ? lumi.value<std::uint32_t>(ScopeLeaf::lumi) : 0, 0};
  }

  std::shared_ptr<StoredScopes::Table const> StoredScopes::readTable(EventFile const& file,
                                                                     FileDescription const& description,
                                                                     edm::BranchType branch) const {
    ScopeTableReader const& side = file.scopes(branch);
    auto table = std::make_shared<Table>(
        Table{file.events.path(), readWhole(*side.table, identityLeaves(branch)), side.areFromJob()});
    auto const read = [&](ColumnRequest const& request) {
      table->rows.push_back(std::move(readWhole(*side.table, {{request.name, request.type}}).front()));
      return table->rows.size() - 1;
    };
    for (EarlierProduct const& product : products_) {
      auto& columns = table->products.emplace_back();
      if (product.reader.stored().table != tableNames[branch])
        continue;
      try {
        if (StoredProduct const* const inFile = product.reader.findIn(description))
          columns.positions = product.reader.request(*inFile, read);
      } catch (cms::Exception const&) {
        columns.error = std::current_exception();
      }
    }
    table->addresses = addressesOf(table->rows);
    return table;
  }

  std::vector<StoredScopes::Item> StoredScopes::readItems(EventFile const& file,
                                                          FileDescription const& description) const {
    auto const piecesOf = [&](edm::BranchType branch) {
      std::vector<Piece> pieces;
      for (Piece piece{readTable(file, description, branch)}; piece.entry != piece.table->isFromJob.size();
           ++piece.entry)
        if (piece.table->isFromJob[piece.entry])
          pieces.push_back(piece);
      return pieces;
    };
    auto const lumis = piecesOf(edm::InLumi);
    auto lumi = lumis.begin();
    std::vector<Item> items;
    std::uint64_t entry = 0;
    for (Piece const& run : piecesOf(edm::InRun)) {
      auto left = run.value<std::uint64_t>(ScopeLeaf::size);
      if (left == 0)
        items.push_back({run, {}, entry, entry});
      for (; left > 0 && lumi != lumis.end(); --left, ++lumi) {
        items.push_back({run, *lumi, entry, entry + lumi->value<std::uint64_t>(ScopeLeaf::size)});
        entry = items.back().end;
      }
    }
    if (entry != file.events.entries() || lumi != lumis.end())
      throw openError(file.events.path(), "it is damaged: its runs, lumis and events do not add up");
    return items;
  }

  void StoredScopes::fileOpened(EventFile const& file, unsigned dataSet, bool isSelectedFrom) {
    auto added = file.description ? readItems(file, *file.description) : std::vector<Item>();
    for (Item& item : added) {
      item.dataSet = dataSet;
      item.isSelectedFrom = isSelectedFrom;
    }
    for (auto item = items_.rbegin(); item != items_.rend() && item->run.table == items_.back().run.table; ++item)
      item->first = item->end = 0;
    items_.insert(items_.end(), added.begin(), added.end());
    dueEntry_ = items_.empty() ? endOfInput : items_.front().first;
  }

  bool StoredScopes::accepts(Item const& item) const {
    return !item.isSelectedFrom || selection_.acceptsAll() || (item.lumi.table && selection_.acceptsLumi(item.id()));
  }

  void StoredScopes::popItem() {
    items_.pop_front();
    dueEntry_ = items_.empty() ? endOfInput : items_.front().first;
  }

  StoredScopes::ItemType StoredScopes::announce(std::uint64_t entry, edm::EventAuxiliary& identity) {
    while (!items_.empty() && isDue(entry)) {
      Item item = items_.front();
      popItem();
      if (!accepts(item))
        continue;
      std::lock_guard const lock(mutex_);
      announcedDataSet_ = item.dataSet;
      if (!item.run.isSame(lastRun_)) {
        item.run.counts = !item.run.isSame(skippedRun_);
        addPiece(edm::InRun, {item.id().run(), 0, 0}, lastRun_ = item.run);
      }
      if (item.lumi.table && followsLumis_)
        addPiece(edm::InLumi, item.id(), item.lumi);
      auto const time = (item.lumi.table ? item.lumi : item.run).value<std::uint64_t>(ScopeLeaf::beginTime);
      identity = edm::EventAuxiliary(item.id(), edm::Timestamp(time));
      return item.lumi.table ? ItemType::IsLumi : ItemType::IsRun;
    }
    return ItemType::IsEvent;
  }

  // The job begins a new run or lumi exactly when this does.
  void StoredScopes::addPiece(edm::BranchType branch, edm::EventID const& id, Piece const& piece) {
    auto& scopes = scopes_[branch];
    if (scopes.empty() || scopes.back().id != id || scopes.back().dataSet != announcedDataSet_ ||
        (branch == edm::InLumi && !isLumiOpen_)) {
      scopes.push_back({id, announcedDataSet_});
      isLumiOpen_ = branch == edm::InLumi;
    }
    scopes.back().pieces.push_back(piece);
  }

  void StoredScopes::reset() {
    items_.clear();
    dueEntry_ = endOfInput;
    lastRun_ = skippedRun_ = {};
    std::ranges::fill(scopes_, std::deque<Scope>());
  }

  void StoredScopes::skipTo(std::uint64_t entry) {
    while (!items_.empty() && items_.front().end <= entry)
      popItem();
  }

  void StoredScopes::skipPast(std::uint64_t entry) {
    skipTo(entry);
    if (items_.empty())
      return;
    skippedRun_ = items_.front().run;
    items_.front().lumi.counts = false;
    if (items_.front().end == entry + 1)
      popItem();
  }

  std::optional<StoredRow> StoredScopes::rowOf(Piece const& piece, std::size_t product) const {
    // A product that a survey has found is unknown to the files that were open by then.
    if (product >= piece.table->products.size())
      return std::nullopt;
    auto const& columns = piece.table->products[product];
    if (columns.error)
      std::rethrow_exception(columns.error);
    StoredRow const row{piece.table->addresses.data(), columns.positions.data(), piece.entry};
    return !columns.positions.empty() && ProductReader::isIn(row) ? std::optional(row) : std::nullopt;
  }

  Linker::Holders StoredScopes::holdersIn(Scope const& scope) const {
    Linker::Holders holders;
    for (std::size_t product = 0; product != scope.made.size(); ++product)
      if (Codec const* const codec = products_[product].reader.codecWithReferences();
          codec && scope.made[product].first)
        holders.push_back({codec, scope.made[product].first});
    return holders;
  }

  Linker::Holders StoredScopes::begin(ProductAccess& scope, unsigned dataSet) {
    ProductStore const& store = storeOf(scope);
    std::lock_guard const lock(mutex_);
    auto& scopes = scopes_[store.branch];
    auto const found = std::ranges::find_if(scopes, [&](Scope const& each) {
      return !each.store && each.dataSet == dataSet && each.id == store.identity.whole().id();
    });
    if (found == scopes.end())
      return {};
    found->store = &store;
    found->made.resize(products_.size());
    for (std::size_t product = 0; product != products_.size(); ++product)
      use(*found, product, scope);
    found->used = 1;
    return holdersIn(*found);
  }

  Linker::Holders StoredScopes::end(ProductAccess& scope) {
    auto& store = storeOf(scope);
    std::lock_guard const lock(mutex_);
    auto& scopes = scopes_[store.branch];
    auto const found = std::ranges::find(scopes, &store, &Scope::store);
    if (found == scopes.end())
      return {};
    for (; found->used < found->pieces.size(); ++found->used)
      for (std::size_t product = 0; product != products_.size(); ++product)
        use(*found, product, scope);
    // Products of unknown types point into the tables.
    store.keepExtra(nullptr, std::make_shared<std::vector<Piece>>(std::move(found->pieces)));
    auto holders = holdersIn(*found);
    scopes.erase(found);
    return holders;
  }

  // Puts the product of the scope's next piece, or merges it into the one that has been put.
  void StoredScopes::use(Scope& scope, std::size_t product, ProductAccess& access) const {
    ProductReader const& reader = products_[product].reader;
    Piece const& piece = scope.pieces[scope.used];
    auto const row = products_[product].isNeeded ? rowOf(piece, product) : std::nullopt;
    if (!row)
      return;
    StoredProduct const& stored = reader.stored();
    auto& [made, origin] = scope.made[product];
    bool const isFirst = made == nullptr;
    auto const merge = reader.codec() ? reader.type().structure->merge : nullptr;
    if (stored.isMergeable && !reader.codec() && !(isFirst && piece.counts))
      throw edm::Exception(edm::errors::DictionaryNotFound)
          << "The parts of " << stored.name() << " in run " << scope.id.run() << " must be merged, and its type is not "
          << "known here. Use the area that has the module " << stored.plugin << ", or drop it with inputCommands.";
    try {
      if (isFirst) {
        origin = scope.used;
        made = UntypedAccess(access).put(products_[product].output, [&](void* place) {
          return reader.make(place, piece.counts || !merge ? &*row : nullptr);
        });
      } else if (merge) {
        std::unique_ptr<void const, void (*)(void const*)> const other(reader.make(nullptr, &*row),
                                                                       reader.type().deleteFromHeap);
        merge(made, other.get());
      } else if (auto const first = rowOf(scope.pieces[origin], product);
                 first && !areEqual(*first, *row, piece.table->products[product].positions.size())) {
        throw edm::Exception(edm::errors::FileReadError)
            << stored.name() << " differs between the parts of run " << scope.id.run()
            << (scope.id.luminosityBlock() ? "'s lumi " + std::to_string(scope.id.luminosityBlock()) : "") << " in '"
            << scope.pieces[origin].table->path << "' and '" << piece.table->path << "', and its type has no "
            << "mergeProduct to combine them. Give it one, drop it with inputCommands, or read the files in separate "
               "jobs.";
      }
    } catch (...) {
      rethrowReading(stored, piece.table->path, piece.entry);
    }
  }

}  // namespace septum::internal
