#pragma once

#include <string>

namespace septum::internal {

  /// Whether a local file ends as python/septum/_shards/seal.py leaves a shard's output.
  bool hasShardSeal(std::string const& path);

}  // namespace septum::internal
