#pragma once

#include <memory>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/CommandLine/interface/Tool.h"
#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  inline std::unique_ptr<InputFile> openOnlyArgument(std::vector<std::string> const& arguments) {
    if (arguments.size() != 1)
      throw UsageError{"name one file"};
    auto const paths = expandFileName(arguments.front());
    if (paths.size() != 1)
      throw UsageError{"'" + arguments.front() + "' matches several files"};
    return std::make_unique<InputFile>(paths.front(), "");
  }

}  // namespace septum::internal
