#pragma once

#include <TBranch.h>
#include <TTree.h>

namespace septum::internal::merging {

  /// Gives a top branch of the joined tree an entry for each of `part`'s, which lacks it. An array gets as many rows as
  /// the part's counter says. Integers and flags are 0, and other numbers `missing`. Throws Refusal.
  void fillAbsentBranch(TBranch& branch, TTree& part, double missing);

  /// The leaf of `tree` that has the names of another tree's `leaf`; or null.
  TLeaf* findNamesake(TTree& tree, TLeaf const& leaf);

}  // namespace septum::internal::merging
