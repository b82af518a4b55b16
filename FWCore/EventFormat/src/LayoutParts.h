#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "FWCore/Framework/interface/detail/LayoutStructure.h"

namespace septum::internal {

  /// What files store of a layout: each item, and the size of each block that has no column to tell it.
  struct LayoutPart {
    /// With the names of the blocks that hold it.
    std::string name() const {
      std::string const outer = parent ? parent->name() : "";
      return outer + (outer.empty() ? "" : "_") + (item ? item->name : "size");
    }
    bool hasRows() const { return item && item->kind != LayoutItem::Kind::Scalar; }

    /// Null for a size.
    LayoutItem const* item;
    LayoutPart const* parent;
    /// Its places among the sizes and the addresses.
    std::size_t block, position;
  };

  /// `next` is the place of the block's first part, and is moved past its last.
  template <class Visit>
  void forEachPartIn(LayoutPart const& block, bool hasSize, LayoutPart& next, Visit& visit) {
    std::span const items(block.item->items, block.item->itemCount);
    bool hasColumn = false;
    for (LayoutItem const& item : items) {
      LayoutPart const part{&item, &block, next.block, next.position};
      if (item.kind == LayoutItem::Kind::Block) {
        forEachPartIn(part, hasSize, next, visit);
        continue;
      }
      visit(part);
      hasColumn |= part.hasRows();
      ++next.position;
    }
    if (items.front().kind == LayoutItem::Kind::Block)
      return;
    if (hasSize && !hasColumn)
      visit(LayoutPart{nullptr, &block, next.block, 0});
    ++next.block;
  }

  template <class Visit>
  void forEachPart(LayoutStructure const& layout, Visit visit) {
    LayoutPart next{};
    forEachPartIn({&layout.whole, nullptr, 0, 0}, layout.blocks != 0, next, visit);
  }

  /// Calls `copy(inLayout, inFile)` with the two offsets of each coefficient of a matrix column, in bytes. A layout has
  /// a column for each coefficient, and a file a list for each row.
  template <class Copy>
  void forEachCoefficient(LayoutStructure const& layout, LayoutItem const& matrix, std::size_t rows, Copy copy) {
    std::size_t const size = matrix.value->size;
    std::size_t const stride = (rows * size + layout.alignment - 1) / layout.alignment * layout.alignment;
    for (std::size_t row = 0; row != rows; ++row)
      for (std::size_t coefficient = 0; coefficient != matrix.coefficients; ++coefficient)
        copy(coefficient * stride + row * size, (row * matrix.coefficients + coefficient) * size);
  }

}  // namespace septum::internal
