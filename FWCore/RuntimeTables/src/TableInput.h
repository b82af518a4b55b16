#pragma once

#include <optional>

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/RuntimeTables/src/TableJoiner.h"

namespace septum::internal {

  /// One input of a TableModule. It finds the rows of a batch wherever its events have them.
  class TableInput {
  public:
    TableInput(Declarations& declarations, edm::InputTag const& tag, TableRequest request);

    /// Once the job is planned. Throws unless it has a product that fits.
    void resolve();
    RuntimeSchema const& schema() const { return match_.value().schema; }
    bool isReadInBulk() const { return isColumn_ || isFromBatches_; }

    BatchTable gather(Batch const& batch) const;

  private:
    Input const& input() const { return declarations_.inputAt(index_); }
    bool addInBulk(BatchPart const& part, TableJoiner& joiner) const;
    void addEvent(ProductStore const& store, TableJoiner& joiner) const;
    void requireOneRowEach(BatchTable const& table, Batch const& batch) const;

    Declarations const& declarations_;
    WantedTable const wanted_;
    unsigned const index_;

    std::optional<ColumnMatch> match_;
    TableLayout const* defaults_ = nullptr;
    unsigned cell_ = 0;
    bool isColumn_ = false, isFromBatches_ = false, mayBeAbsent_ = false, checksOneRow_ = false;
  };

}  // namespace septum::internal
