#pragma once

#include <cstddef>
#include <utility>

// Spelt so that no GPU header is needed.
#if defined(__CUDACC__) || defined(__HIP__)
#define SEPTUM_DETAIL_FILLS_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define SEPTUM_DETAIL_FILLS_ANYWHERE
#endif

// How a fill finds its numbers. The host and kernels share this code, and the edges decide, so no rounding can differ.
namespace septum::internal {

  template <std::size_t>
  using Coordinate = double;

  /// A class, since clang 15 cannot deduce a template's arguments past a default of `make_index_sequence`.
  template <std::size_t axes>
  struct AxisIndices {
    using type = std::make_index_sequence<axes>;
  };

  struct BinFinder {
    static constexpr unsigned stepsInBin = 1U << 20;

    /// 0 is below the range, and `bins + 1` above it.
    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned find(double value) const {
      if (stepsPerUnit == 0)
        return search(value);
      // The limits are variables so that these compile to no branch: values fall outside the range at random.
      double steps = value * stepsPerUnit + stepsAtZero;
      steps = steps < mostSteps ? steps : mostSteps;
      steps = steps > fewestSteps ? steps : fewestSteps;
      auto const step = static_cast<unsigned long long>(static_cast<long long>(steps));
      auto const bin = static_cast<unsigned>(step / stepsInBin);
      bool const isAtEdge = (step + 1) % stepsInBin < 2;
      if (isAtEdge) [[unlikely]]
        return bin - (value < lowerEdges[bin]) + (value >= lowerEdges[bin + 1]);
      return bin;
    }

    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned search(double value) const {
      unsigned bin = 0;
      for (unsigned left = bins + 2; left > 1; left -= left / 2)
        bin += value < lowerEdges[bin + left / 2] ? 0 : left / 2;
      return bin;
    }

    /// Minus infinity, the edges, and NaN.
    double const* lowerEdges = nullptr;
    /// Positions along equal bins, right to within a step. `stepsPerUnit` is 0 if the bin must be searched for.
    double stepsPerUnit = 0, stepsAtZero = 0;
    /// The middles of the bins outside the range. NaN ends up at the second.
    double fewestSteps = 0, mostSteps = 0;
    unsigned bins = 0;
  };

  /// A copy of a histogram is one array of doubles, so that copies are added number by number: two counters; for each
  /// cell its fills without a weight; and for each cell the sums of weights and of squares, nominal and varied.
  struct CellLayout {
    static constexpr unsigned mostAxes = 3, mostNumbers = 1U << 28;
    enum Counter : unsigned { weightedFills, fillsWithWrongVariations, counters };

    /// The first axis varies fastest.
    template <class... Rest>
    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned cellAt(double value, Rest... rest) const {
      return cellFrom<0>(value, rest...);
    }
    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned countOf(unsigned cell) const { return counters + cell; }
    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned sumsOf(unsigned cell) const {
      return counters + cells + 2 * (variations + 1) * cell;
    }
    std::size_t numbers() const { return sumsOf(cells); }

    /// `Add::to(number, value)` does the adding. Each variation gets the same weight.
    template <class Add>
    SEPTUM_DETAIL_FILLS_ANYWHERE void fill(double* copy, unsigned cell, double weight) const {
      Add::to(copy[weightedFills], 1);
      for (unsigned set = 0; set <= variations; ++set)
        addWeight<Add>(copy + sumsOf(cell), set, weight);
    }

    template <class Add, class Weights>
    SEPTUM_DETAIL_FILLS_ANYWHERE void fill(double* copy, unsigned cell, double weight, Weights const& varied) const {
      Add::to(copy[weightedFills], 1);
      addWeight<Add>(copy + sumsOf(cell), 0, weight);
      unsigned set = 0;
      for (double const each : varied)
        if (++set <= variations)
          addWeight<Add>(copy + sumsOf(cell), set, each);
      if (set != variations)
        Add::to(copy[fillsWithWrongVariations], 1);
    }

    BinFinder axes[mostAxes];
    unsigned cells = 1, variations = 0;

  private:
    template <unsigned axis, class... Rest>
    SEPTUM_DETAIL_FILLS_ANYWHERE unsigned cellFrom(double value, Rest... rest) const {
      if constexpr (sizeof...(rest) == 0)
        return axes[axis].find(value);
      else
        return axes[axis].find(value) + (axes[axis].bins + 2) * cellFrom<axis + 1>(rest...);
    }

    template <class Add>
    SEPTUM_DETAIL_FILLS_ANYWHERE static void addWeight(double* sums, std::size_t set, double weight) {
      Add::to(sums[2 * set], weight);
      Add::to(sums[2 * set + 1], weight * weight);
    }
  };

  /// For a copy that only this thread fills.
  struct PlainAdd {
    SEPTUM_DETAIL_FILLS_ANYWHERE static void to(double& number, double value) { number += value; }
  };

}  // namespace septum::internal
