#pragma once

namespace septum::internal {

  /// In a data set's folder of histograms, a tree of lines of text. As a tree, they are joined by any tool that merges.
  inline constexpr char const* originTreeName = "_origins";
  inline constexpr char const* originBranchName = "origin";

}  // namespace septum::internal
