#include "FWCore/Histograms/src/Totals.h"

#include <cmath>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  Totals::Totals(BookedHistogram const& booked) : booked_(booked) {
    Contents::axes_type axes;
    for (Axis const& axis : booked.definition().axes)
      axes.emplace_back(axis.edges().begin(), axis.edges().end());
    sets_.assign(booked.layout().variations + 1, Contents(std::move(axes), Contents::storage_type()));
  }

  void Totals::add(std::vector<double> const& copy) {
    CellLayout const& layout = booked_.layout();
    HistogramDefinition const& definition = booked_.definition();
    if (copy[CellLayout::fillsWithWrongVariations] != 0)
      throw edm::Exception(edm::errors::LogicError)
          << definition.subject() << " has " << layout.variations
          << " variations, but a kernel has filled it with another number of varied weights.";
    entries_ += copy[CellLayout::weightedFills];
    isWeighted_ |= copy[CellLayout::weightedFills] != 0;
    for (unsigned cell = 0; cell < layout.cells; ++cell)
      entries_ += copy[layout.countOf(cell)];
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      // Boost has its cells in the same order.
      for (unsigned cell = 0; auto& total : sets_[set]) {
        double const count = copy[layout.countOf(cell)];
        double const* const sums = &copy[layout.sumsOf(cell++) + 2 * set];
        total += Contents::value_type(count + sums[0], count + sums[1]);
        if (!std::isfinite(total.variance()))
          throw cms::Exception("BadWeight")
              << definition.subject() << " was filled with a weight that is NaN or infinite, or whose square is"
              << (set == 0 ? "." : ", for the variation '" + definition.variations[set - 1] + "'.");
      }
    }
  }

  StoredHistogram Totals::stored(std::size_t set, std::string path) const {
    StoredHistogram result{std::move(path), booked_.definition().title, booked_.definition().axes};
    result.entries = entries_;
    result.isWeighted = isWeighted_;
    for (auto const& total : sets_[set]) {
      result.values.push_back(total.value());
      result.variances.push_back(total.variance());
    }
    return result;
  }

}  // namespace septum::internal
