#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "FWCore/RootIO/plugins/TreeStorage.h"

class TLeaf;
class TStreamerElement;

namespace septum::internal {

  /// How a column's entries are laid out in the baskets of its branch.
  struct LeafLayout {
    enum class Kind : std::uint8_t {
      /// Big-endian numbers and nothing else: `x`, `x[3]`, `x[n]`, the members of split objects.
      Numbers,
      /// Strings and vectors, each with its size in front.
      Streamed,
      /// One component of a TLorentzVector or the like, or of each in a list.
      Component,
      /// A leaf of a list that has a string.
      ListedWithText,
      /// Left to ROOT, entry by entry: other leaf lists, and floats with fewer bits that are no members.
      Other
    };

    TLeaf* leaf = nullptr;
    Kind kind = Kind::Other;
    /// Whether the outermost lists vary in size, as in `x[n][3]`.
    bool isCounted = false;
    /// The other dimensions.
    std::vector<std::size_t> fixedSizes = {};
    ColumnDescription description = {};
    /// For a Float16_t or Double32_t: the bytes that one takes, and the member whose comment gives its range, if any.
    std::size_t packedSize = 0;
    TStreamerElement* packing = nullptr;
    /// A component is the double that starts so many bytes before the end of its object.
    std::size_t bytesFromEnd = 0;
  };

  /// `counter` is the layout of `n`, for `x[n]` of the kind Numbers.
  std::unique_ptr<ColumnReader> readLeaf(TreeStorage& storage, LeafLayout const& layout, LeafLayout const* counter);

}  // namespace septum::internal
