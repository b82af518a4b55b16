#pragma once

#include <cstddef>

#include "HeterogeneousCore/Analysis/interface/Combinations.h"
#include "HeterogeneousCore/Analysis/interface/FourVector.h"
#include "HeterogeneousCore/Analysis/interface/detail/CallsUsers.h"
#include "HeterogeneousCore/Analysis/interface/detail/CursorIterator.h"

// Ranges that are made from others. Each refers to a variable that it is given, and takes over a temporary.
namespace septum::analysis {

  template <class Range, class Predicate>
  struct Selection {
    struct Cursor {
      SEPTUM_HOST_DEVICE bool isAtEnd() const { return at == selection->range.end(); }
      SEPTUM_HOST_DEVICE decltype(auto) item() const { return *at; }
      SEPTUM_HOST_DEVICE void advance() {
        ++at;
        skipOthers();
      }
      SEPTUM_DETAIL_CALLS_USERS
      SEPTUM_HOST_DEVICE void skipOthers() {
        while (!isAtEnd() && !selection->isWanted(*at))
          ++at;
      }

      Selection const* selection;
      decltype(std::declval<Range const&>().begin()) at;
    };

    SEPTUM_HOST_DEVICE internal::CursorIterator<Cursor, internal::ItemOf<Range>> begin() const {
      Cursor first{this, range.begin()};
      first.skipOthers();
      return {first};
    }
    SEPTUM_HOST_DEVICE std::default_sentinel_t end() const { return {}; }

    Range range;
    Predicate isWanted;
  };

  /// The items for which `isWanted(item)` holds.
  template <class Range, class Predicate>
  SEPTUM_HOST_DEVICE Selection<Range, Predicate> where(Range&& range, Predicate isWanted) {
    return {static_cast<Range&&>(range), isWanted};
  }

  template <class First, class Second>
  struct Joined {
    SEPTUM_HOST_DEVICE std::size_t size() const { return first.size() + second.size(); }
    SEPTUM_HOST_DEVICE bool isInFirst(std::size_t index) const { return index < first.size(); }
    SEPTUM_HOST_DEVICE internal::ItemOf<First> operator[](std::size_t index) const {
      if (isInFirst(index))
        return first[index];
      return second[index - first.size()];
    }
    SEPTUM_HOST_DEVICE internal::CursorIterator<internal::IndexCursor<Joined>, internal::ItemOf<First>> begin() const {
      return {{this}};
    }
    SEPTUM_HOST_DEVICE std::default_sentinel_t end() const { return {}; }

    First first;
    Second second;
  };

  /// Copies of the rows of two tables of one row type, one table after the other.
  template <class First, class Second>
    requires std::is_same_v<internal::ItemOf<First>, internal::ItemOf<Second>>
  SEPTUM_HOST_DEVICE Joined<First, Second> joined(First&& first, Second&& second) {
    return {static_cast<First&&>(first), static_cast<Second&&>(second)};
  }

  /// A kernel cannot allocate. So it keeps the vectors of the first rows, and works out the others whenever it is
  /// asked.
  template <class Rows, unsigned kept>
  class FourVectors {
  public:
    SEPTUM_HOST_DEVICE explicit FourVectors(Rows&& rows) : rows_(static_cast<Rows&&>(rows)) {
      for (std::size_t row = 0; row < size() && row < kept; ++row)
        vectors_[row] = fourVector(rows_[row]);
    }

    SEPTUM_HOST_DEVICE std::size_t size() const { return rows_.size(); }
    SEPTUM_HOST_DEVICE FourVector operator[](std::size_t row) const {
      return row < kept ? vectors_[row] : workOut(row);
    }

    SEPTUM_HOST_DEVICE FourVector sum(IndexPair rows) const { return (*this)[rows.first] + (*this)[rows.second]; }
    SEPTUM_HOST_DEVICE FourVector sum(IndexTriple rows) const {
      return sum(IndexPair{rows.first, rows.second}) + (*this)[rows.third];
    }

    SEPTUM_HOST_DEVICE internal::CursorIterator<internal::IndexCursor<FourVectors>, FourVector> begin() const {
      return {{this}};
    }
    SEPTUM_HOST_DEVICE std::default_sentinel_t end() const { return {}; }

  private:
    // Out of line, so that a loop over combinations stays small.
    [[gnu::cold]] SEPTUM_HOST_DEVICE FourVector workOut(std::size_t row) const { return fourVector(rows_[row]); }

    Rows rows_;
    FourVector vectors_[kept];
  };

  /// The four-vector of each row, worked out once for the first `kept` rows. Further rows are only slower.
  template <unsigned kept = 48, class Rows>
  SEPTUM_HOST_DEVICE FourVectors<Rows, kept> fourVectors(Rows&& rows) {
    return FourVectors<Rows, kept>(static_cast<Rows&&>(rows));
  }

}  // namespace septum::analysis
