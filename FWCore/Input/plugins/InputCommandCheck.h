#pragma once

#include "FWCore/Framework/src/KeepRules.h"
#include "FWCore/Input/src/InputFile.h"

namespace septum::internal {

  /// Warns of those that match none of the file's columns and products.
  void reportUnmatchedCommands(KeepRules const& inputCommands, InputFile const& file);

}  // namespace septum::internal
