#pragma once

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  /// Throws unless ROOT can safely be given the tree's record: it trusts the sizes and references in it, and crashes
  /// on wrong ones. Returns whether the record has a checksum, without which its numbers may still be wrong.
  bool checkTreeRecord(RootFile& file, TKey const& key);

}  // namespace septum::internal
