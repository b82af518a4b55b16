#pragma once

#include "FWCore/Columns/interface/TreeWriter.h"
#include "FWCore/Output/plugins/ScopeTableWriter.h"

namespace septum::internal {

  /// NanoAOD's `Runs` or `LuminosityBlocks`. Warns of the columns that it cannot hold.
  SideTree nanoAODTreeOf(ScopeTableWriter::FlatTable table, std::string const& fileName);

  /// One of Septum's own tables, whose leaves are numbers or lists of them.
  SideTree nanoAODTreeOf(SideTable table);

}  // namespace septum::internal
