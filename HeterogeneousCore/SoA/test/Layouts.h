#pragma once

// Layouts of every kind, as users write them.

#include <array>
#include <cstdint>

#include "DataFormats/SoATemplate/interface/SoABlocks.h"
#include "DataFormats/SoATemplate/interface/SoALayout.h"

namespace soatest {

  enum class Quality : std::uint8_t { Bad, Loose, Tight };
  using Triple = std::array<short, 3>;

  // clang-format off
  GENERATE_SOA_LAYOUT(PointLayout,
                      SOA_COLUMN(float, x),
                      SOA_SCALAR(double, scale),
                      SOA_COLUMN(double, y),
                      SOA_COLUMN(Quality, quality),
                      SOA_COLUMN(Triple, layers),
                      SOA_ELEMENT_METHODS(
                          SOA_HOST_DEVICE void normalise() {
                            double const total = sum(), factor = 1 / total;
                            x() *= factor;
                            y() *= factor;
                          }),
                      SOA_CONST_ELEMENT_METHODS(
                          SOA_HOST_DEVICE double sum() const { return x() + y(); }
                          template <class A, class B>
                          SOA_HOST_DEVICE double weighted(A a, B b) const { return a * x() + b * y(); }))
  using Points = PointLayout<>;

  GENERATE_SOA_LAYOUT(LinkLayout, SOA_COLUMN(int, target));
  using Links = LinkLayout<>;

  GENERATE_SOA_LAYOUT(SummaryLayout, SOA_SCALAR(int, size), SOA_SCALAR(float, total))

  GENERATE_SOA_BLOCKS(GraphLayout,
                      SOA_BLOCK(points, PointLayout),
                      SOA_BLOCK(links, LinkLayout),
                      SOA_VIEW_METHODS(
                          SOA_HOST_DEVICE void link(int row, int point) { this->links()[row] = point; }),
                      SOA_CONST_VIEW_METHODS(
                          SOA_HOST_DEVICE float targetX(int row) const {
                            return this->points()[this->links()[row].target()].x();
                          }))
  using Graph = GraphLayout<>;

  GENERATE_SOA_BLOCKS(AtlasLayout,
                      SOA_BLOCK(summary, SummaryLayout),
                      SOA_BLOCK(graph, GraphLayout),
                      SOA_BLOCK(spare, LinkLayout))
  using Atlas = AtlasLayout<>;
  // clang-format on

}  // namespace soatest
