#include "HeterogeneousTest/ROCmSparse/src/Pattern.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace septum::sparse::impl {

  int Pattern::longestRow() const {
    int longest = 0;
    for (int row = 0; row < rows(); ++row) {
      longest = std::max(longest, offsets[row + 1] - offsets[row]);
    }
    return longest;
  }

  Pattern laplacian(int side) {
    Pattern pattern{.columns = side * side};
    pattern.indices.reserve(5UL * pattern.columns);
    for (int point = 0; point < pattern.columns; ++point) {
      int const left = point % side > 0 ? point - 1 : -1, right = point % side < side - 1 ? point + 1 : -1;
      for (int const neighbour : {point - side, left, point, right, point + side}) {
        if (neighbour >= 0 && neighbour < pattern.columns) {
          pattern.indices.push_back(neighbour);
        }
      }
      pattern.offsets.push_back(static_cast<int>(pattern.indices.size()));
    }
    return pattern;
  }

  Pattern withRowLengths(std::vector<int> const& lengths, int columns, std::uint64_t seed) {
    Pattern pattern{.columns = columns};
    auto counter = scrambled(seed);
    for (std::int64_t const length : lengths) {
      // One column from each of `length` equal stretches.
      for (std::int64_t k = 0; k < length; ++k) {
        auto const begin = k * columns / length, size = std::max<std::int64_t>((k + 1) * columns / length - begin, 1);
        pattern.indices.push_back(static_cast<int>(begin + scrambled(++counter) % size));
      }
      pattern.offsets.push_back(static_cast<int>(pattern.indices.size()));
    }
    return pattern;
  }

  Pattern powerLaw(int rows, int columns, int entries, double skew, std::uint64_t seed) {
    if (entries > 0 && (rows == 0 || columns == 0)) {
      throw std::invalid_argument("A matrix without rows or columns cannot have " + std::to_string(entries) +
                                  " entries.");
    }
    std::vector<double> cumulative(rows);
    double total = 0;
    for (int rank = 0; rank < rows; ++rank) {
      cumulative[rank] = total += std::pow(rank + 1, -skew);
    }
    std::vector<int> lengths(rows);
    for (int rank = 0, given = 0; rank < rows; ++rank) {
      lengths[rank] = static_cast<int>(std::lround(entries * (cumulative[rank] / total))) - given;
      given += lengths[rank];
      std::swap(lengths[rank], lengths[scrambled(seed + rank) % (rank + 1)]);
    }
    return withRowLengths(lengths, columns, seed);
  }

}  // namespace septum::sparse::impl
