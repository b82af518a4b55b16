#pragma once

#include "FWCore/RootIO/plugins/LeafReaders.h"

// Leaf lists such as `name/C:x/F`. ROOT writes nothing for an empty string, not even its size, and then reads the next
// leaf's bytes as one. Only the size of the entry tells which strings are there.
namespace septum::internal {

  bool isListWithText(TBranch& branch);
  /// False if the size of some leaf cannot be told from the entry alone.
  bool canSplitEntries(TBranch& branch);

  /// Where one leaf lies in an entry of such a branch; of a string, its letters. Throws if that is not certain.
  Bytes bytesOfLeaf(TLeaf const& leaf, Bytes entry);

}  // namespace septum::internal
