#pragma once

#include <optional>
#include <string>
#include <vector>

#include "FWCore/Framework/src/Input.h"
#include "FWCore/Input/src/InputFile.h"
#include "FWCore/Table/src/TableLayout.h"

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
    std::vector<ColumnRequest> const& requests() const { return requests_; }

    /// Takes a column for each request, whose first row is that entry of that file. Throws FileReadError if they do
    /// not form a table.
    void bind(std::vector<Column const*> const& columns, std::string const& path, std::uint64_t firstEntry);

    /// Constructs it at `place` or, if that is null, on the heap. Returns null if the file holds a null.
    void const* make(void* place, std::size_t row) const {
      if (!withNulls_.empty() && isNull(row)) [[unlikely]]
        return nullptr;
      if (table_)
        return table_->borrow(place, numbers_.data(), offsets_[row], offsets_[row + 1] - offsets_[row]);
      return make_(*this, place, row);
    }

  private:
    using Maker = void const* (*)(ColumnProduct const&, void* place, std::size_t row);

    explicit ColumnProduct(ProductType const& type) : type_(&type) {}
    template <class T>
    static std::optional<ColumnProduct> ofNumber(WantedType const& wanted, std::string const& name);
    static ColumnProduct ofTable(ProductType const& type, std::string const& prefix, InputFile const* file);
    static void const* makeCopy(ColumnProduct const& product, void* place, std::size_t row);
    [[gnu::noinline]] bool isNull(std::size_t row) const;

    ProductType const* type_;
    TableLayout const* table_ = nullptr;
    Maker make_ = nullptr;
    std::vector<ColumnRequest> requests_;

    Column const* column_ = nullptr;  // the first
    Column::Offset const* offsets_ = nullptr;
    std::vector<void const*> numbers_;
    std::vector<Column const*> withNulls_;
    std::vector<Column::Offset> oneRowEach_;
  };

}  // namespace septum::internal
