#include "FWCore/Utilities/interface/FileInPath.h"

#include <sys/stat.h>

#include <cstdlib>
#include <ostream>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/FileClaim.h"
#include "FWCore/Utilities/interface/Names.h"

namespace edm {

  FileInPath::FileInPath(std::string relativePath) : relativePath_(std::move(relativePath)) {
    if (relativePath_.empty() || relativePath_.front() == '/')
      throw Exception(errors::FileInPathError) << "a FileInPath needs a relative path, not '" << relativePath_ << "'";
    char const* const variable = std::getenv("CMSSW_SEARCH_PATH");
    std::string const folders = variable ? variable : "";
    for (auto const& folder : septum::internal::split(folders, ':')) {
      fullPath_ = folder + '/' + relativePath_;
      struct stat status{};
      if (!folder.empty() && stat(fullPath_.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
        septum::internal::claimInputs({fullPath_});
        return;
      }
    }
    throw Exception(errors::FileInPathError)
        << "no file '" << relativePath_ << "' in the folders of CMSSW_SEARCH_PATH (" << folders << ")";
  }

  std::ostream& operator<<(std::ostream& out, FileInPath const& file) { return out << file.relativePath(); }

}  // namespace edm
