#pragma once

#include "HeterogeneousCore/Analysis/interface/Algorithms.h"

namespace septum::internal {

  /// A stable merge sort with neither a buffer nor recursion, which a kernel cannot afford. It takes n log² n steps.
  template <KeyOrder order, class Rows, class Function>
  struct InPlaceSort {
    /// Two sorted runs, one after the other.
    struct Runs {
      unsigned first, middle, end;
    };

    SEPTUM_HOST_DEVICE void run() const {
      constexpr unsigned shortRun = 16;
      std::size_t const size = rows.size();
      for (unsigned row = 1; row < size; ++row)
        for (unsigned at = row; at % shortRun != 0 && isBefore(at, at - 1); --at)
          exchange(at, at - 1);
      for (std::size_t width = shortRun; width < size; width *= 2)
        for (std::size_t first = 0; first + width < size; first += 2 * width)
          merge({static_cast<unsigned>(first), static_cast<unsigned>(first + width),
                 static_cast<unsigned>(first + 2 * width < size ? first + 2 * width : size)});
    }

    /// Cuts both runs at one key and exchanges the inner parts, which leaves two smaller merges.
    SEPTUM_HOST_DEVICE void merge(Runs whole) const {
      Runs pending[33];  // enough, since the shorter of the two is done first
      unsigned count = 0;
      for (pending[count++] = whole; count != 0;) {
        auto const [first, middle, end] = pending[--count];
        if (first == middle || middle == end || !isBefore(middle, middle - 1))
          continue;
        unsigned left = first + (middle - first) / 2, right = middle + (end - middle) / 2;
        if (middle - first >= end - middle)
          right = firstThatFails(middle, end, [&](unsigned row) { return isBefore(row, left); });
        else
          left = firstThatFails(first, middle, [&](unsigned row) { return !isBefore(right, row); });
        reverse(left, middle);
        reverse(middle, right);
        reverse(left, right);
        unsigned const cut = left + (right - middle);
        Runs const low{first, left, cut}, high{cut, right, end};
        bool const isLowShorter = cut - first < end - cut;
        pending[count++] = isLowShorter ? high : low;
        pending[count++] = isLowShorter ? low : high;
      }
    }

    template <class Predicate>
    SEPTUM_HOST_DEVICE static unsigned firstThatFails(unsigned first, unsigned end, Predicate holds) {
      while (first < end) {
        if (unsigned const middle = first + (end - first) / 2; holds(middle))
          first = middle + 1;
        else
          end = middle;
      }
      return first;
    }

    SEPTUM_HOST_DEVICE void reverse(unsigned first, unsigned end) const {
      while (first + 1 < end)
        exchange(first++, --end);
    }

    SEPTUM_HOST_DEVICE void exchange(unsigned one, unsigned other) const {
      ItemOf<Rows> const kept = rows[one];
      rows[one] = rows[other];
      rows[other] = kept;
    }

    SEPTUM_DETAIL_CALLS_USERS
    SEPTUM_HOST_DEVICE bool isBefore(unsigned one, unsigned other) const {
      return precedes<order>(keyOf(rows[one]), keyOf(rows[other]));
    }

    Rows& rows;
    Function keyOf;
  };

}  // namespace septum::internal

namespace septum::analysis {

  /// Sorts a table, or a view that can write, by rising `keyOf(row)`. Equal rows keep their order; NaN comes last.
  template <class Rows, class Function>
  SEPTUM_HOST_DEVICE void sortAscending(Rows&& rows, Function keyOf) {
    internal::InPlaceSort<internal::KeyOrder::Ascending, Rows, Function>{rows, keyOf}.run();
  }

  /// Likewise, by falling keys.
  template <class Rows, class Function>
  SEPTUM_HOST_DEVICE void sortDescending(Rows&& rows, Function keyOf) {
    internal::InPlaceSort<internal::KeyOrder::Descending, Rows, Function>{rows, keyOf}.run();
  }

}  // namespace septum::analysis
