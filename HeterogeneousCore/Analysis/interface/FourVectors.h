#pragma once

#include <cmath>
#include <cstddef>

#include "FWCore/Table/interface/detail/RowCheck.h"
#include "HeterogeneousCore/Analysis/interface/Algorithms.h"
#include "HeterogeneousCore/Analysis/interface/Combinations.h"
#include "HeterogeneousCore/Analysis/interface/FourVector.h"

namespace septum::analysis {

  /// A kernel cannot allocate. So it keeps the vectors of the first rows, and works out the others whenever it is
  /// asked.
  template <class Rows, unsigned kept>
  class FourVectors {
  public:
    SEPTUM_HOST_DEVICE explicit FourVectors(Rows&& rows) : rows_(static_cast<Rows&&>(rows)) {
      for (std::size_t row = 0; row < size() && row < kept; ++row)
        vectors_[row] = fourVector(rows_[row]);
    }

    // Were it trivial, nvcc would return the whole array through a second one on the stack.
    SEPTUM_HOST_DEVICE FourVectors(FourVectors const& other) : rows_(other.rows_) {
      for (std::size_t row = 0; row < size() && row < kept; ++row)
        vectors_[row] = other.vectors_[row];
    }
    FourVectors& operator=(FourVectors const&) = delete;

    SEPTUM_HOST_DEVICE std::size_t size() const { return rows_.size(); }
    SEPTUM_HOST_DEVICE FourVector operator[](std::size_t row) const {
      if (internal::checksRows())
        require(row);
      return unchecked(row);
    }

    SEPTUM_HOST_DEVICE FourVector sum(IndexPair rows) const {
      if (internal::checksRows())
        require(rows);
      return unchecked(rows);
    }
    SEPTUM_HOST_DEVICE FourVector sum(IndexTriple rows) const {
      if (internal::checksRows())
        require(rows);
      return unchecked(rows);
    }

    /// As `minBy` with the distance of a combination's mass from `mass`, but it takes a root only for a better one.
    template <class Combinations>
    SEPTUM_HOST_DEVICE Best<internal::ItemOf<Combinations>, double> nearestInMass(Combinations const& combinations,
                                                                                  double mass) const {
      // Apart, since even a test that never holds slows the loop below.
      if (internal::checksRows())
        for (auto const rows : combinations)
          require(rows);
      Best<internal::ItemOf<Combinations>, double> best;
      double middle = 0, reach = INFINITY;  // where the squares of the nearer masses lie
      for (auto const rows : combinations) {
        FourVector const total = unchecked(rows);
        if (!(std::fabs(total.massSquared() - middle) <= reach))
          continue;
        if (double const distance = std::fabs(total.mass() - mass); !best || distance < best.key) {
          best = {true, rows, distance};
          middle = distance < mass ? mass * mass + distance * distance : 0;
          reach = distance < mass ? 2 * mass * distance : (mass + distance) * (mass + distance);
        }
      }
      return best;
    }

    SEPTUM_HOST_DEVICE internal::CursorIterator<internal::IndexCursor<FourVectors>, FourVector> begin() const {
      return {{this}};
    }
    SEPTUM_HOST_DEVICE std::default_sentinel_t end() const { return {}; }

  private:
    SEPTUM_HOST_DEVICE void require(std::size_t row) const {
      internal::requireIndex(row < size(), "Row", row, "four-vectors", size());
    }
    SEPTUM_HOST_DEVICE void require(IndexPair rows) const {
      require(rows.first);
      require(rows.second);
    }
    SEPTUM_HOST_DEVICE void require(IndexTriple rows) const {
      require(IndexPair{rows.first, rows.second});
      require(rows.third);
    }

    SEPTUM_HOST_DEVICE FourVector unchecked(std::size_t row) const { return row < kept ? vectors_[row] : workOut(row); }
    SEPTUM_HOST_DEVICE FourVector unchecked(IndexPair rows) const {
      return unchecked(rows.first) + unchecked(rows.second);
    }
    SEPTUM_HOST_DEVICE FourVector unchecked(IndexTriple rows) const {
      return unchecked(IndexPair{rows.first, rows.second}) + unchecked(rows.third);
    }

    // Out of line, so that a loop over combinations stays small.
    [[gnu::cold]] SEPTUM_HOST_DEVICE FourVector workOut(std::size_t row) const { return fourVector(rows_[row]); }

    Rows rows_;
    FourVector vectors_[kept];
  };

  /// The four-vector of each row, worked out once for the first `kept` rows. Further rows are only slower. The result
  /// refers to a variable that it is given, and takes over a temporary.
  template <unsigned kept = 48, class Rows>
  SEPTUM_HOST_DEVICE FourVectors<Rows, kept> fourVectors(Rows&& rows) {
    return FourVectors<Rows, kept>(static_cast<Rows&&>(rows));
  }

}  // namespace septum::analysis
