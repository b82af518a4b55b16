#pragma once

#include <string>
#include <vector>

namespace septum::internal {

  bool isFilePattern(std::string const& path);

  /// Sorted. A path stands for itself if it is no pattern, if a file has that very name, or if it matches nothing.
  std::vector<std::string> pathsMatching(std::string const& path);

}  // namespace septum::internal
