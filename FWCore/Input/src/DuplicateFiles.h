#pragma once

#include <functional>
#include <string>
#include <vector>

namespace septum::internal {

  /// Throws a Configuration error if two of the paths lead to one file, or to equal ones, and that file `hasEvents`.
  /// One without events is kept once, since its runs may still have sums of weights.
  /// Nothing is read from a file whose size no other has. URLs are compared as text.
  std::vector<std::string> withoutDuplicateFiles(std::vector<std::string> const& paths,
                                                 std::function<bool(std::string const& path)> const& hasEvents);

}  // namespace septum::internal
