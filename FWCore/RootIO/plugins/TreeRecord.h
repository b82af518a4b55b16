#pragma once

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  /// Throws unless ROOT can safely be given the tree's record. It trusts the sizes and references in it: of 227 single
  /// flipped bits in a small one, 18 made it crash, which `skipBadFiles` could not pass over. Returns whether the
  /// record has a checksum, without which its numbers may still be wrong.
  bool checkTreeRecord(RootFile& file, TKey const& key);

}  // namespace septum::internal
