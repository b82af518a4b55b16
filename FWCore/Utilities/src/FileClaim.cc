#include "FWCore/Utilities/src/FileClaim.h"

#include <sys/stat.h>

#include <mutex>
#include <set>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    std::mutex claimsMutex;
    std::multiset<FileClaim::Key> claims;
  }  // namespace

  std::string withoutFileScheme(std::string const& fileName) {
    for (std::string_view const scheme : {"file://", "file:"}) {
      if (fileName.starts_with(scheme)) {
        return fileName.substr(scheme.size());
      }
    }
    return fileName;
  }

  FileClaim::FileClaim(std::string const& path, Use use) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      return;  // what does not exist cannot be lost
    }
    std::scoped_lock const lock{claimsMutex};
    if (claims.contains({status.st_dev, status.st_ino, use == Use::Input ? Use::Output : Use::Input})) {
      throw edm::Exception(edm::errors::Configuration)
          << "The file '" << path << "' is both an input and an output of this job. Give the output another name.";
    }
    key_ = *claims.emplace(status.st_dev, status.st_ino, use);
  }

  FileClaim::~FileClaim() {
    if (key_) {
      std::scoped_lock const lock{claimsMutex};
      claims.erase(claims.find(*key_));
    }
  }

}  // namespace septum::internal
