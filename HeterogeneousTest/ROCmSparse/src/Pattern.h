#pragma once

#include <cstdint>
#include <vector>

namespace septum::sparse::impl {

  // Where a test matrix has entries, as compressed rows with rising columns. Columns repeat only in a row that is
  // longer than the matrix is wide.
  struct Pattern {
    int columns = 0;
    std::vector<int> offsets = {0}, indices = {};

    int rows() const { return static_cast<int>(offsets.size() - 1); }
    int entries() const { return offsets.back(); }
    int longestRow() const;
  };

  inline constexpr int largestLaplacian = 20'000;  // its entries still fit an int

  // The five-point stencil on a square grid.
  Pattern laplacian(int side);

  // Each row's columns are random, and spread over the whole width.
  Pattern withRowLengths(std::vector<int> const& lengths, int columns, std::uint64_t seed = 1);

  // The same, with the k-th longest row's length in proportion to k^-skew, and the rows in random order.
  Pattern powerLaw(int rows, int columns, int entries, double skew, std::uint64_t seed = 1);

  // A well-mixed number for each input, the same with every standard library.
  constexpr std::uint64_t scrambled(std::uint64_t value) {
    for (int round = 0; round < 3; ++round) {
      value = (value + 1) * 0x9e3779b97f4a7c15;
      value ^= value >> 32;
    }
    return value;
  }

}  // namespace septum::sparse::impl
