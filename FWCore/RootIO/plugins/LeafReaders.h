#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "FWCore/RootIO/plugins/Readers.h"
#include "FWCore/RootIO/plugins/SharedBlocks.h"

class TBranch;
class TLeaf;

namespace septum::internal {

  /// How a column's entries are laid out in the baskets of its branch.
  struct LeafLayout {
    enum class Kind : std::uint8_t {
      /// Big-endian numbers and nothing else: `x`, `x[3]`, `x[n]`, the members of split objects.
      Numbers,
      /// Strings and vectors, each with its size in front.
      Streamed,
      /// Left to ROOT, entry by entry: leaf lists, and floats with fewer bits.
      Other
    };

    TLeaf* leaf = nullptr;
    Kind kind = Kind::Other;
    /// Whether the outermost lists vary in size, as in `x[n][3]`.
    bool isCounted = false;
    /// The other dimensions.
    std::vector<std::size_t> fixedSizes = {};
    ColumnDescription description = {};
  };

  /// What the readers of one tree's columns share.
  struct TreeStorage {
    RootFile& file;
    /// For a basket of a counter, the sums of its values before each entry and after the last.
    SharedBlocks<std::pair<TBranch const*, int>, Buffer<std::int64_t>> counterBaskets = {};
  };

  /// `counter` is the layout of `n`, for `x[n]` of the kind Numbers.
  std::unique_ptr<ColumnReader> readLeaf(TreeStorage& storage, LeafLayout const& layout, LeafLayout const* counter);

}  // namespace septum::internal
