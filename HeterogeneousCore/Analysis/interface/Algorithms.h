#pragma once

#include <cstddef>
#include <type_traits>

#include "HeterogeneousCore/Analysis/interface/detail/CallsUsers.h"
#include "HeterogeneousCore/Analysis/interface/detail/CursorIterator.h"

namespace septum::internal {

  template <class Range, class Function>
  using ResultOf = std::remove_cvref_t<decltype(std::declval<Function&>()(*std::declval<Range const&>().begin()))>;

  /// Wide enough that a sum of many small numbers neither overflows nor loses them.
  template <class Range, class Function, class Value = ResultOf<Range, Function>>
  using SumOf = std::conditional_t<std::is_floating_point_v<Value>,
                                   double,
                                   std::conditional_t<std::is_integral_v<Value>, long long, Value>>;

}  // namespace septum::internal

// One thread goes through the range in its order, so a result is the same on the host and in a kernel. No return type
// is deduced: nvcc would then refuse a lambda that was written in a kernel.
namespace septum::analysis {

  SEPTUM_DETAIL_CALLS_USERS
  template <class Range, class Predicate>
  SEPTUM_HOST_DEVICE std::size_t countIf(Range const& range, Predicate holds) {
    std::size_t count = 0;
    for (auto&& item : range)
      count += holds(item) ? 1 : 0;
    return count;
  }

  SEPTUM_DETAIL_CALLS_USERS
  template <class Range, class Predicate>
  SEPTUM_HOST_DEVICE bool anyOf(Range const& range, Predicate holds) {
    for (auto&& item : range)
      if (holds(item))
        return true;
    return false;
  }

  /// Adds up `valueOf(item)`: numbers as `double` or `long long`, or four-vectors.
  SEPTUM_DETAIL_CALLS_USERS
  template <class Range, class Function>
  SEPTUM_HOST_DEVICE internal::SumOf<Range, Function> sumOf(Range const& range, Function valueOf) {
    internal::SumOf<Range, Function> sum{};
    for (auto&& item : range)
      sum += valueOf(item);
    return sum;
  }

  /// Sets `sums[i]` to the sum over the items up to and with number `i`, and returns the sum over all.
  SEPTUM_DETAIL_CALLS_USERS
  template <class Range, class Function, class Sum>
  SEPTUM_HOST_DEVICE internal::SumOf<Range, Function> inclusiveScan(Range const& range, Function valueOf, Sum* sums) {
    internal::SumOf<Range, Function> sum{};
    for (auto&& item : range)
      *sums++ = static_cast<Sum>(sum += valueOf(item));
    return sum;
  }

  /// Sets `sums[i]` to the sum over the items before number `i`, and returns the sum over all.
  SEPTUM_DETAIL_CALLS_USERS
  template <class Range, class Function, class Sum>
  SEPTUM_HOST_DEVICE internal::SumOf<Range, Function> exclusiveScan(Range const& range, Function valueOf, Sum* sums) {
    internal::SumOf<Range, Function> sum{};
    for (auto&& item : range) {
      auto const before = sum;
      sum += valueOf(item);  // first, since the sums may replace the values
      *sums++ = static_cast<Sum>(before);
    }
    return sum;
  }

  /// What `minBy` and `maxBy` have found: a copy of the item, unless this converts to false.
  template <class Item, class Key>
  struct Best {
    SEPTUM_HOST_DEVICE explicit operator bool() const { return isFound; }
    SEPTUM_HOST_DEVICE Item operator*() const { return item; }
    SEPTUM_HOST_DEVICE Item const* operator->() const { return &item; }

    bool isFound = false;
    Item item = {};
    Key key = {};
  };

}  // namespace septum::analysis

namespace septum::internal {

  template <class Range, class Function>
  using BestOf = analysis::Best<ItemOf<Range>, ResultOf<Range, Function>>;

  enum class KeyOrder : bool { Ascending, Descending };

  /// NaN comes last in either order.
  template <KeyOrder order, class Key>
  SEPTUM_HOST_DEVICE bool precedes(Key const& key, Key const& other) {
    // NOLINTNEXTLINE(misc-redundant-expression): false only for NaN
    return !(order == KeyOrder::Ascending ? key >= other : key <= other) && key == key;
  }

  SEPTUM_DETAIL_CALLS_USERS
  template <KeyOrder order, class Range, class Function>
  SEPTUM_HOST_DEVICE BestOf<Range, Function> firstIn(Range const& range, Function keyOf) {
    BestOf<Range, Function> best;
    for (auto&& item : range) {
      auto const key = keyOf(item);
      if (best.isFound ? precedes<order>(key, best.key) : key == key)  // NOLINT(misc-redundant-expression)
        best = {true, item, key};
    }
    return best;
  }

}  // namespace septum::internal

namespace septum::analysis {

  /// The first of the items with the lowest `keyOf(item)`. An item whose key is NaN is never chosen.
  template <class Range, class Function>
  SEPTUM_HOST_DEVICE internal::BestOf<Range, Function> minBy(Range const& range, Function keyOf) {
    return internal::firstIn<internal::KeyOrder::Ascending>(range, keyOf);
  }

  /// Likewise, with the highest.
  template <class Range, class Function>
  SEPTUM_HOST_DEVICE internal::BestOf<Range, Function> maxBy(Range const& range, Function keyOf) {
    return internal::firstIn<internal::KeyOrder::Descending>(range, keyOf);
  }

}  // namespace septum::analysis
