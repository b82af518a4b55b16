#include "FWCore/Input/plugins/ChunkBlock.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    void put(std::vector<PlacedProduct> const& products, ProductStore& event, std::size_t row) {
      for (auto const& [product, place, isInline] : products)
        event.cells[place.cell] = product.make(isInline ? event.addressOf(place) : nullptr, row);
    }

    void erase(std::vector<PlacedProduct> const& products, ProductStore& event) {
      for (auto const& [product, place, isInline] : products)
        if (isInline && product.ownsNothing())
          event.cells[place.cell] = nullptr;
        else
          event.erase(place);
    }
  }  // namespace

  ChunkBlock::ChunkBlock(std::shared_ptr<Chunk const> chunk, ColumnProducts& columns, StoredInput const& stored)
      : chunk_(std::move(chunk)),
        columns_(columns),
        stored_(stored.isUsed() ? &stored : nullptr),
        details_(stored.detailsOf(*chunk_)),
        isPlain_(!stored_ && details_.areAlike()) {
    if (!chunk_->selectsAll) {
      rows_.reserve(chunk_->selectedCount);
      for (std::uint32_t row = 0; row != chunk_->size; ++row)
        if (chunk_->selected[row])
          rows_.push_back(row);
    }
    columns.place(*chunk_, early_, late_);
  }

  unsigned ChunkBlock::positionOf(std::size_t row) const {
    return static_cast<unsigned>(rows_.empty() ? std::min(row, chunk_->size)
                                               : std::ranges::lower_bound(rows_, row) - rows_.begin());
  }

  unsigned ChunkBlock::endOfScope(unsigned first, unsigned end, RangeSource::Within within) const {
    bool const heedsLumis = within == RangeSource::Within::Lumi;
    if (heedsLumis ? chunk_->isOneLumi : chunk_->isOneRun)
      return end;
    auto const isSame = [&, own = rowAt(first)](std::size_t row) {
      return chunk_->runs[row] == chunk_->runs[own] && (!heedsLumis || chunk_->lumis[row] == chunk_->lumis[own]);
    };
    while (first < end && isSame(rowAt(first)))
      ++first;
    return first;
  }

  inline edm::EventID ChunkBlock::identifyAlike(EventIdentity& identity, unsigned position) const {
    std::size_t const row = rowAt(position);
    auto const* const numbers = chunk_->eventNumbersIfRead();
    edm::EventID const id(chunk_->runs[row], chunk_->lumis[row], numbers ? numbers[row] : 0);
    identity.set(details_.common());
    identity.setID(id);
    identity.takeNumberFrom(numbers ? nullptr : this, position);
    return id;
  }

  void ChunkBlock::identify(EventIdentity& identity, unsigned position) const {
    identity.set(details_.of(identifyAlike(identity, position), rowAt(position)));
  }

  edm::EventNumber_t ChunkBlock::eventNumberAt(unsigned position) const {
    return chunk_->eventNumbers()[rowAt(position)];
  }

  void ChunkBlock::bind(ProductStore& event, unsigned position) const {
    event.origin = this;
    event.positionInOrigin = position;
    identifyAlike(event.identity, position);
    put(early_, event, rowAt(position));
    if (isPlain_)
      return;
    identify(event.identity, position);
    if (stored_)
      stored_->putProducts(*chunk_, rowAt(position), event);
  }

  void ChunkBlock::bindLateProducts(ProductStore& event) const { put(late_, event, rowAt(event.positionInOrigin)); }

  void ChunkBlock::unbind(ProductStore& event, bool hasLateProducts) const {
    if (stored_)
      stored_->eraseProducts(event);
    if (hasLateProducts)
      erase(late_, event);
    erase(early_, event);
  }

  bool ChunkBlock::findTable(unsigned cell, unsigned first, unsigned count, std::vector<TableStretch>& found) const {
    auto const isWanted = [cell](PlacedProduct const& placed) { return placed.place.cell == cell; };
    auto const late = std::ranges::find_if(late_, isWanted), early = std::ranges::find_if(early_, isWanted);
    if (late == late_.end() && early == early_.end())
      return false;
    ColumnProduct::InChunk const& table = (late == late_.end() ? early : late)->product;
    for (unsigned const end = first + count; first < end;) {
      std::size_t const row = rowAt(first);
      auto const events = static_cast<unsigned>(std::min<std::size_t>(end - first, chunk_->nextDeselected(row) - row));
      if (!table.findRows(row, events, found))
        return false;
      first += events;
    }
    return true;
  }

  void ChunkBlock::fetchColumn(Input& request, ProductStore& event) const {
    columns_.fetchColumn(request, *chunk_, rowAt(event.positionInOrigin), event);
  }

}  // namespace septum::internal
