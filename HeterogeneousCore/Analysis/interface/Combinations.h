#pragma once

#include "HeterogeneousCore/Analysis/interface/detail/CursorIterator.h"

namespace septum::analysis {

  struct IndexPair {
    unsigned first, second;

    SEPTUM_HOST_DEVICE bool has(unsigned index) const { return index == first || index == second; }
  };

  struct IndexTriple {
    unsigned first, second, third;

    SEPTUM_HOST_DEVICE bool has(unsigned index) const { return index == first || index == second || index == third; }
  };

}  // namespace septum::analysis

namespace septum::internal {

  struct SingleCursor {
    SEPTUM_HOST_DEVICE bool isAtEnd() const { return at == size; }
    SEPTUM_HOST_DEVICE unsigned item() const { return at; }
    SEPTUM_HOST_DEVICE void advance() { ++at; }

    unsigned size, at = 0;
  };

  struct PairCursor {
    SEPTUM_HOST_DEVICE bool isAtEnd() const { return at.second >= size; }
    SEPTUM_HOST_DEVICE analysis::IndexPair item() const { return at; }
    SEPTUM_HOST_DEVICE void advance() {
      if (++at.second == size)
        at.second = ++at.first + 1;
    }

    unsigned size;
    analysis::IndexPair at = {0, 1};
  };

  struct TripleCursor {
    SEPTUM_HOST_DEVICE bool isAtEnd() const { return at.third >= size; }
    SEPTUM_HOST_DEVICE analysis::IndexTriple item() const { return at; }
    SEPTUM_HOST_DEVICE void advance() {
      if (++at.third < size)
        return;
      if (++at.second + 1 == size)
        at.second = ++at.first + 1;
      at.third = at.second + 1;
    }

    unsigned size;
    analysis::IndexTriple at = {0, 1, 2};
  };

  struct CrossCursor {
    SEPTUM_HOST_DEVICE bool isAtEnd() const { return at.first == firsts || seconds == 0; }
    SEPTUM_HOST_DEVICE analysis::IndexPair item() const { return at; }
    SEPTUM_HOST_DEVICE void advance() {
      if (++at.second == seconds)
        at = {at.first + 1, 0};
    }

    unsigned firsts, seconds;
    analysis::IndexPair at = {0, 0};
  };

}  // namespace septum::internal

// Ranges of indices, in the order of nested loops. Each takes anything with `size()`, and keeps only that number.
namespace septum::analysis {

  template <class Range>
  SEPTUM_HOST_DEVICE internal::CursorRange<internal::SingleCursor> indices(Range const& range) {
    return {{static_cast<unsigned>(range.size())}};
  }

  /// Each once, with `first < second`.
  template <class Range>
  SEPTUM_HOST_DEVICE internal::CursorRange<internal::PairCursor> pairs(Range const& range) {
    return {{static_cast<unsigned>(range.size())}};
  }

  /// Each once, with `first < second < third`.
  template <class Range>
  SEPTUM_HOST_DEVICE internal::CursorRange<internal::TripleCursor> triples(Range const& range) {
    return {{static_cast<unsigned>(range.size())}};
  }

  /// Each index of `firsts` with each of `seconds`.
  template <class Firsts, class Seconds>
  SEPTUM_HOST_DEVICE internal::CursorRange<internal::CrossCursor> crossPairs(Firsts const& firsts,
                                                                             Seconds const& seconds) {
    return {{static_cast<unsigned>(firsts.size()), static_cast<unsigned>(seconds.size())}};
  }

}  // namespace septum::analysis
