#pragma once

#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/Engine/interface/KeepRules.h"

namespace septum::internal {

  /// Warns of those that match none of the file's columns and products.
  void reportUnmatchedCommands(KeepRules const& inputCommands, InputFile const& file);

}  // namespace septum::internal
