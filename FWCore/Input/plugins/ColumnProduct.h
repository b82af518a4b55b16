#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Input/plugins/CompletedTable.h"
#include "FWCore/Input/src/Chunk.h"
#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  /// What modules that watch all products are shown for a column that cannot be one.
  struct UnsupportedColumn {};

  /// The product that holds such a column with the least copying: `T`, `std::span<T const>`, `std::string`...
  ProductType const& naturalType(std::optional<ColumnType> column);

  /// Makes one kind of product from a column or, for a table, from the columns that have a prefix.
  class ColumnProduct {
  public:
    /// None if no column can be read as that type. The file, if any, tells whether a table's columns are lists.
    static std::optional<ColumnProduct> of(WantedType const& wanted, std::string const& name, InputFile const* file);

    ProductType const& type() const { return *type_; }
    bool isTable() const { return table_ != nullptr; }
    std::vector<ColumnRequest> const& requests() const { return requests_; }

    /// The same, for the columns of one chunk. Any thread may use it, for as long as those and the product live.
    class InChunk {
    public:
      /// Takes a column for each request. Throws FileReadError if they do not form a table.
      InChunk(ColumnProduct const& product, std::vector<Column const*> columns, Chunk const& chunk);

      /// Constructs it at `place` or, if that is null, on the heap. Returns null if the event lacks it.
      void const* make(void* place, std::size_t row) const {
        if (nulls_ && nulls_->isNull(row)) [[unlikely]]
          return nullptr;
        if (table_)
          return table_->borrow(place, numbers_.data(), offsets_[row], offsets_[row + 1] - offsets_[row]);
        return product_->make_(*this, place, row);
      }
      /// Whether what it makes needs no destructor.
      bool ownsNothing() const { return table_ || !product_->type_->destroyInline; }
      /// False unless it is a table that all these rows have.
      bool findRows(std::size_t first, unsigned count, std::vector<TableStretch>& found) const;

    private:
      friend class ColumnProduct;

      ColumnProduct const* product_;
      TableLayout const* table_;
      Column const* column_;  // the first
      Column::Offset const* offsets_;
      std::vector<void const*> numbers_;
      /// Its nulls are the events that lack the product. Null if all have it.
      Column const* nulls_ = nullptr;
      // On the heap, so that they stay where they are.
      std::unique_ptr<CompletedTable> completed_;
      std::unique_ptr<Column::Offset[]> oneRowEach_;
    };

  private:
    using Maker = void const* (*)(InChunk const&, void* place, std::size_t row);

    explicit ColumnProduct(ProductType const& type) : type_(&type) {}
    template <class T>
    static std::optional<ColumnProduct> ofNumber(WantedType const& wanted, std::string const& name);
    static ColumnProduct ofTable(ProductType const& type, std::string const& prefix, InputFile const* file);
    static void const* makeCopy(InChunk const& bound, void* place, std::size_t row);

    ProductType const* type_;
    TableLayout const* table_ = nullptr;
    Maker make_ = nullptr;
    std::vector<ColumnRequest> requests_;
  };

  /// With where it goes in an event's store.
  struct PlacedProduct {
    ColumnProduct::InChunk product;
    ProductPlace place;
    bool isInline;
  };

}  // namespace septum::internal
