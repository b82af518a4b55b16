#pragma once

#include "FWCore/RootIO/bin/StoredObject.h"

namespace septum::internal::merging {

  /// What merging must preserve of histograms and containers of numbers. It is found apart from the merging, to check
  /// that. Other objects count as nothing.
  class Totals {
  public:
    void add(StoredObject const& object);

    /// Throws Refusal unless `merged` has these totals.
    void require(StoredObject const& merged) const;

  private:
    void addNumber(double number);
    void addHistogram(TObject const& object);

    double entries_ = 0, sum_ = 0;
    /// The sum of magnitudes and the number of parts, which together bound the error of rounding.
    double magnitude_ = 0, parts_ = 0;
  };

}  // namespace septum::internal::merging
