#pragma once

#include <cstddef>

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

}  // namespace septum::analysis
