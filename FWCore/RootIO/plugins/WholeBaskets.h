#pragma once

#include <TBasket.h>

#include <cstddef>
#include <span>

#include "FWCore/Columns/interface/Column.h"

namespace septum::internal {

  /// Consecutive entries of a branch, as they go into the file.
  struct SealedBasket {
    /// It begins with room for the key.
    Buffer<std::byte> record;
    int entries = 0;
    /// Before compression: of the numbers, and of those with the table of where each entry starts.
    int numberBytes = 0, contentBytes = 0;
  };

  /// Gives a branch its baskets whole, as ROOT does when it merges trees. TTree::Fill would take each number by itself,
  /// and compress on the thread that writes.
  class WholeBaskets final : private TBasket {
  public:
    /// `bytesInRow` are those of an entry or, if the branch has a counter, of each element that it counts.
    WholeBaskets(TBranch& branch, std::size_t numberSize, std::size_t bytesInRow);

    /// For any thread. `rowBounds` has where each entry starts, and where the last one ends; it is empty if the branch
    /// has no counter.
    SealedBasket seal(std::span<std::byte const> numbers, std::span<Column::Offset const> rowBounds) const;

    /// Writes the branch's next basket.
    void append(SealedBasket& basket);

  private:
    std::size_t const numberSize_, bytesInRow_, keyBytes_;
    int const algorithm_, level_;
  };

}  // namespace septum::internal
