#include "FWCore/Input/src/FileNames.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "FWCore/Utilities/src/FileClaim.h"

namespace septum::internal {

  namespace {
    bool isPattern(std::string const& path) { return path.find_first_of("*?[{") != std::string::npos; }
  }  // namespace

  bool isUrl(std::string const& name) {
    auto const end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
    return end != 0 && end != std::string::npos && name.compare(end, 3, "://") == 0 && !name.starts_with("file:");
  }

  std::vector<std::string> expandFileName(std::string const& fileName) {
    if (fileName.starts_with("/store/"))
      throw openError(fileName, "CMS logical file names are not supported. Put a server in front of it ('root://HOST/" +
                                    fileName +
                                    "'), or name a copy; if /store is a local directory, put 'file:' in front.");
    auto const path = withoutFileScheme(fileName);
    if (isUrl(path) || !isPattern(path) || ::access(path.c_str(), F_OK) == 0)
      return {path};
    glob_t matches{};
    std::vector<std::string> paths{path};
    // Sorted here by bytes, so that the order is the same in every locale.
    if (::glob(path.c_str(), GLOB_NOSORT | GLOB_BRACE, nullptr, &matches) == 0)
      paths.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    ::globfree(&matches);
    std::ranges::sort(paths);
    return paths;
  }

  void requireFile(std::string const& path) {
    if (isUrl(path))
      return;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      auto const cause = std::generic_category().message(errno);
      throw openError(path, isPattern(path) ? cause + ", and as a pattern it matches none" : cause);
    }
    if (!S_ISREG(status.st_mode))
      throw openError(path, S_ISDIR(status.st_mode) ? "it is a directory; for its files, write '" + path + "/*.root'"
                                                    : "it is not a regular file");
  }

  edm::Exception openError(std::string const& path, std::string const& cause) {
    return edm::Exception(edm::errors::FileOpenError) << "Cannot open the input file '" << path << "': " << cause;
  }

}  // namespace septum::internal
