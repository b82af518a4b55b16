#pragma once

// Sums for the CPU. One running total would lose what a GPU's tree keeps: in `float`, it stops counting at 2^24.

#include <algorithm>
#include <cstddef>
#include <optional>

namespace septum::internal {
  /// Combines `at(first)` to `at(last - 1)`, in their order. There must be one at least.
  template <class T, class At, class Combine>
  T fold(std::size_t first, std::size_t last, At& at, Combine& combine) {
    if (last - first > 64) {
      std::size_t const middle = first + (last - first) / 2;
      return combine(fold<T>(first, middle, at, combine), fold<T>(middle, last, at, combine));
    }
    T total = at(first);
    while (++first < last) {
      total = combine(total, at(first));
    }
    return total;
  }

  template <class T, class At, class Combine>
  T foldOnto(T initial, std::size_t size, At at, Combine combine) {
    return size == 0 ? initial : T(combine(initial, fold<T>(0, size, at, combine)));
  }

  /// Calls `put(i, value)`, after `at(i)`. Only an inclusive scan may have nothing `before` it.
  template <class T, class At, class Put, class Combine>
  void scan(std::optional<T> before, bool isInclusive, std::size_t size, At at, Put put, Combine combine) {
    constexpr std::size_t chunk = 1024;
    for (std::size_t first = 0; first < size; first += chunk) {
      std::optional<T> inChunk, total = before;
      for (std::size_t i = first; i < std::min(size, first + chunk); ++i) {
        inChunk = inChunk ? T(combine(*inChunk, at(i))) : T(at(i));
        T const next = before ? T(combine(*before, *inChunk)) : *inChunk;
        put(i, isInclusive ? next : *total);
        total = next;
      }
      before = total;
    }
  }

  /// Calls `use(run, first, last)` for each run of equal keys, and returns their number.
  template <class Key, class Equal, class Use>
  std::size_t forEachRun(Key key, std::size_t size, Equal equal, Use use) {
    std::size_t runs = 0;
    for (std::size_t first = 0, last = 1; first < size; first = last++) {
      while (last < size && equal(key(last - 1), key(last))) {
        ++last;
      }
      use(runs++, first, last);
    }
    return runs;
  }
}  // namespace septum::internal
