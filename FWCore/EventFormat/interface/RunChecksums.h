#pragma once

#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/Columns/interface/TreeWriter.h"

// Where the trees that it joins differ in their branches, hadd drops values or repeats others, and says nothing. So a
// NanoAOD skim has a further tree, whose one branch is always the same, to check the generator's sums in `Runs` by.
namespace septum::internal {

  SideTable checksumsOf(SideTree const& runs);
  /// False if the file has no checksums for all its runs, as after it was joined with files of other tools.
  bool hasSpoiltSums(InputFile const& file);

}  // namespace septum::internal
