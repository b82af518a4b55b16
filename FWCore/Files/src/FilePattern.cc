#include "FWCore/Files/interface/FilePattern.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>

namespace septum::internal {

  bool isFilePattern(std::string const& path) { return path.find_first_of("*?[{") != std::string::npos; }

  std::vector<std::string> pathsMatching(std::string const& path) {
    std::vector<std::string> paths{path};
    if (!isFilePattern(path) || ::access(path.c_str(), F_OK) == 0)
      return paths;
    glob_t matches{};
    // Sorted here by bytes, so that the order is the same in every locale.
    if (::glob(path.c_str(), GLOB_NOSORT | GLOB_BRACE, nullptr, &matches) == 0)
      paths.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    ::globfree(&matches);
    std::ranges::sort(paths);
    return paths;
  }

}  // namespace septum::internal
