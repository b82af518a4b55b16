#pragma once

#include <string>
#include <vector>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  /// Whether it starts like `root://`. A `file:` name is none.
  bool isUrl(std::string const& name);

  /// The paths and URLs that an entry of `fileNames` stands for, sorted. A pattern that matches nothing stands for
  /// itself, and fails to open. Throws FileOpenError for a logical file name.
  std::vector<std::string> expandFileName(std::string const& fileName);

  /// Throws FileOpenError unless it is a URL, or a regular file is there.
  void requireFile(std::string const& path);

  edm::Exception openError(std::string const& path, std::string const& cause);

  /// A FileOpenError for a file that is sound, and so is never skipped as bad.
  struct NewerFormatError : edm::Exception {
    explicit NewerFormatError(edm::Exception const& error) : edm::Exception(error) {}
  };

}  // namespace septum::internal
