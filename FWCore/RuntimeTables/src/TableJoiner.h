#pragma once

#include <memory>
#include <vector>

#include "FWCore/Columns/interface/Buffer.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"
#include "FWCore/RuntimeTables/interface/WantedTable.h"

namespace septum::internal {

  /// Makes one BatchTable of the rows that it is given in the order of the events. It copies only what it has to.
  class TableJoiner {
  public:
    /// `defaults` has the columns of the match's schema.
    TableJoiner(ColumnMatch const& match, TableLayout const& defaults, unsigned events);

    /// Consecutive events of a file. The owner may be null, and the rows are then copied.
    void add(TableStretch const& stretch, std::shared_ptr<void const> const& owner);
    /// Consecutive events of an earlier batch.
    void add(BatchTable const& table, unsigned first, unsigned count);
    /// One event's product, of any type that `schemaOf` knows.
    void add(void const* product, TypeStructure const& structure);
    /// An event without the product: it gets no rows, or one of defaults.
    void addAbsent();

    BatchTable finish();

  private:
    using Copier = void (*)(void const* from, std::size_t numbers, void* to);
    struct Target {
      /// Null if it gets its default.
      Copier copy;
      std::size_t origin, originSize, elementSize, numbersInRow;
      bool isSameType;
      Buffer<std::byte> values = {};
    };

    /// `ownerOf(column)` gives what keeps a column of the origin alive.
    template <class Offset, class OwnerOf>
    void addEvents(void const* const* columns, Offset const* offsets, unsigned count, OwnerOf const& ownerOf);
    void addEvent(void const* const* columns, std::size_t rows);
    void append(std::size_t target, void const* const* columns, std::size_t first, std::size_t rows);

    TableLayout const& defaults_;
    bool const hasOneRow_;
    std::vector<Target> targets_;
    std::shared_ptr<std::int64_t> offsets_;
    unsigned added_ = 0;
    /// Has the columns that needed no copy.
    BatchTable table_;
  };

}  // namespace septum::internal
