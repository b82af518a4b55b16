#pragma once

#include <memory>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Input/plugins/ColumnProducts.h"
#include "FWCore/Input/src/StoredInput.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"

namespace septum::internal {

  /// The selected events of one chunk, with all that is needed to make their products on any thread.
  class ChunkBlock final : public EventBlock, public SharedBlock {
  public:
    /// Throws FileReadError if the columns of a table do not fit together.
    ChunkBlock(std::shared_ptr<Chunk const> chunk, ColumnProducts& columns, StoredInput const& stored);

    Chunk const& chunk() const { return *chunk_; }
    std::size_t rowAt(unsigned position) const { return rows_.empty() ? position : rows_[position]; }
    /// Of the first event from that row on.
    unsigned positionOf(std::size_t row) const;
    /// Where the run or lumi of the event at `first` ends, or `end` if that comes sooner.
    unsigned endOfScope(unsigned first, unsigned end, RangeSource::Within within) const;

    /// Without the event's number.
    edm::EventAuxiliary identityAt(std::size_t row) const {
      return details_.of({chunk_->runs[row], chunk_->lumis[row], 0}, row);
    }

    unsigned size() const override { return static_cast<unsigned>(rows_.empty() ? chunk_->size : rows_.size()); }
    void identify(EventIdentity& identity, unsigned position) const override;
    edm::EventNumber_t eventNumberAt(unsigned position) const override;

    void bind(ProductStore& event, unsigned position) const override;
    void bindLateProducts(ProductStore& event) const override;
    void unbind(ProductStore& event, bool hasLateProducts) const override;
    bool findTable(unsigned cell, unsigned first, unsigned count, std::vector<TableStretch>& found) const override;
    void fetchColumn(Input& request, ProductStore& event) const override;

  private:
    /// Gives the event its id, which it returns, and the details of the chunk's first.
    edm::EventID identifyAlike(EventIdentity& identity, unsigned position) const;

    std::shared_ptr<Chunk const> const chunk_;
    ColumnProducts& columns_;
    /// Null unless the file has products of earlier processes.
    StoredInput const* const stored_;
    EventDetails const details_;
    /// Whether its events have only columns, and differ only in their ids.
    bool const isPlain_;
    /// Empty if every row is selected.
    std::vector<std::uint32_t> rows_;
    std::vector<PlacedProduct> early_, late_;
  };

}  // namespace septum::internal
