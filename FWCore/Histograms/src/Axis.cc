#include "FWCore/Histograms/interface/Axis.h"

#include <cmath>

#include "FWCore/Histograms/interface/detail/CellLayout.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum {

  namespace {
    edm::Exception badAxis() { return edm::Exception(edm::errors::Configuration) << "A histogram's axis "; }
  }  // namespace

  Axis::Axis(std::vector<double> edges, std::string label) : edges_(std::move(edges)), label_(std::move(label)) {
    if (edges_.size() < 2)
      throw badAxis() << "needs at least two edges, but has " << edges_.size() << '.';
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (!std::isfinite(edges_[edge]))
        throw badAxis() << "has the edge " << edges_[edge]
                        << ". Edges must be finite: what lies outside is kept anyway.";
      if (edge > 0 && edges_[edge] <= edges_[edge - 1])
        throw badAxis() << "has the edge " << edges_[edge] << " after " << edges_[edge - 1] << ". Edges must increase.";
    }
  }

  std::vector<double> Axis::equalEdges(long long bins, double low, double high) {
    if (bins < 1 || bins > internal::CellLayout::mostNumbers)
      throw badAxis() << "cannot have " << bins << " bins. Write {bins, low, high}, or {{edge, edge, ...}}.";
    if (!std::isfinite(high - low) || low >= high)
      throw badAxis() << "cannot go from " << low << " to " << high << '.';
    double const width = (high - low) / static_cast<double>(bins);
    std::vector<double> edges(bins + 1, high);
    for (long long edge = 0; edge < bins; ++edge) {
      // Rounded by itself, as in ROOT and NumPy, also where the compiler could fuse it with the sum.
      double const volatile offset = static_cast<double>(edge) * width;
      edges[edge] = low + offset;
    }
    return edges;
  }

}  // namespace septum
