#include <algorithm>
#include <catch2/catch_all.hpp>
#include <cmath>
#include <limits>
#include <random>

#include "FWCore/Histograms/interface/detail/BookedHistogram.h"

TEST_CASE("the edges alone decide a value's bin, at any scale") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::mt19937_64 random(1);
  auto const uniform = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  unsigned wrong = 0, computed = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    double const width = std::pow(10, trial % 3 == 0 ? uniform(-300, 290) : uniform(-3, 3));
    double const low = width * uniform(-1, 1) * std::pow(10, uniform(-1, 11));
    septum::Axis const axis(1 + random() % 200, low, low + width);
    septum::internal::BookedHistogram const histogram({"", "h", "", {axis}, {}});
    auto const& finder = histogram.layout().axes[0];
    auto const& edges = axis.edges();
    computed += finder.stepsPerUnit != 0;
    auto const check = [&](double value) {
      wrong += finder.find(value) != std::ranges::upper_bound(edges, value) - edges.begin();
    };
    for (double const edge : edges)
      for (double const value : {edge, std::nextafter(edge, infinity), std::nextafter(edge, -infinity),
                                 edge + uniform(-3e-6, 3e-6) * width / axis.bins(), edge + uniform(-1, 1) * width})
        check(value);
    for (double const value : {infinity, -infinity, std::nan(""), 1.7e308, -1.7e308, 0.})
      check(value);
  }
  CHECK(wrong == 0);
  CHECK(computed > 1000);
  CHECK(computed < 2500);
}
