#include "FWCore/Columns/interface/FileNames.h"

#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "FWCore/Files/interface/FilePattern.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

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
    return isUrl(path) ? std::vector{path} : pathsMatching(path);
  }

  void requireFile(std::string const& path) {
    if (isUrl(path))
      return;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      auto const cause = std::generic_category().message(errno);
      throw openError(path, isFilePattern(path) ? cause + ", and as a pattern it matches none" : cause);
    }
    if (!S_ISREG(status.st_mode))
      throw openError(path, S_ISDIR(status.st_mode) ? "it is a directory; for its files, write '" + path + "/*.root'"
                                                    : "it is not a regular file");
  }

  edm::Exception openError(std::string const& path, std::string const& cause) {
    return edm::Exception(edm::errors::FileOpenError) << "Cannot open the input file '" << path << "': " << cause;
  }

}  // namespace septum::internal
