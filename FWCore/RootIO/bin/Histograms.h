#pragma once

#include <TH1.h>

namespace septum::internal::merging {

  /// Whether it is one of ROOT's histograms or profiles whose cells are the grid of its axes.
  bool isGridHistogram(TClass const& type);

  /// Both are of one such class. Throws Refusal.
  void addHistogram(TH1& sum, TH1& part);

  /// For classes whose own Merge would pass over a part with other axes, or add it to the wrong bins. Throws Refusal.
  void requireSameAxes(TObject const& sum, TObject const& part);

}  // namespace septum::internal::merging
