#pragma once

#include <boost/histogram/accumulators/weighted_sum.hpp>
#include <boost/histogram/axis/variable.hpp>
#include <boost/histogram/histogram.hpp>
#include <boost/histogram/storage_adaptor.hpp>
#include <vector>

#include "FWCore/Histograms/interface/detail/BookedHistogram.h"
#include "FWCore/Histograms/interface/detail/StoredHistogram.h"

namespace septum::internal {

  /// The contents of one histogram for one data set: the nominal ones, and then each variation's.
  class Totals {
  public:
    explicit Totals(BookedHistogram const& booked);

    /// Takes what `BookedHistogram::take` has returned. Throws if it holds a bad fill.
    void add(std::vector<double> const& copy);
    StoredHistogram stored(std::size_t set, std::string path) const;

  private:
    using Contents =
        boost::histogram::histogram<std::vector<boost::histogram::axis::variable<>>, boost::histogram::weight_storage>;

    BookedHistogram const& booked_;
    std::vector<Contents> sets_;
    double entries_ = 0;
    bool isWeighted_ = false;
  };

}  // namespace septum::internal
