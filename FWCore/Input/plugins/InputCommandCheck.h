#pragma once

#include "FWCore/Framework/interface/detail/KeepRules.h"
#include "FWCore/Input/interface/InputFile.h"

namespace septum::internal {

  /// Warns of those that match none of the file's columns and products.
  void reportUnmatchedCommands(KeepRules const& inputCommands, InputFile const& file);

}  // namespace septum::internal
