#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Group.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Sorting.h"

namespace hipcub {
  namespace detail {
    /// Sorts the first `valid` items of the group. `Values` is a pointer, or NoValues.
    template <int items, class Group, class Key, class Values, class Order>
    void sortInGroup(Group group, Key* keys, Values values, Order order, int valid, bool toStriped) {
      struct Part {
        Key* keys;
        Values values;
      } own{keys, values};
      group.together(own, [&](Parts<Part> parts) {
        auto const get = [&](int i) {
          return std::pair(parts[i / items].keys[i % items], parts[i / items].values[i % items]);
        };
        auto const put = [&](int i, Key const& key, auto const& value) {
          Part& part = parts[toStriped ? i % parts.size : i / items];
          int const item = toStriped ? i / parts.size : i % items;
          part.keys[item] = key;
          part.values[item] = value;
        };
        sortStably(0, std::clamp(valid, 0, parts.size * items), get, put, order);
      });
    }

    template <class Key, class Value, int items, class Group>
    class GroupMergeSort : public Collective {
    public:
      using Collective::Collective;

#define SEPTUM_CUB_MERGE_SORT(Name)                                                                               \
  template <class Order>                                                                                          \
  void Name(Key(&keys)[items], Order order, int valid = Group::size() * items, Key = {}) {                        \
    sortInGroup<items>(Group(storage_), +keys, NoValues(), order, valid, false);                                  \
  }                                                                                                               \
  template <class Order>                                                                                          \
  void Name(Key(&keys)[items], Value(&values)[items], Order order, int valid = Group::size() * items, Key = {}) { \
    sortInGroup<items>(Group(storage_), +keys, +values, order, valid, false);                                     \
  }
      SEPTUM_CUB_MERGE_SORT(Sort)
      SEPTUM_CUB_MERGE_SORT(StableSort)
#undef SEPTUM_CUB_MERGE_SORT
    };
  }  // namespace detail

  template <class Key, int x, int items, class Value = NullType, int y = 1, int z = 1>
  class BlockMergeSort : public detail::GroupMergeSort<Key, Value, items, detail::Block<x * y * z>> {
  public:
    using BlockMergeSort::GroupMergeSort::GroupMergeSort;
  };

  template <class Key, int items, int threads = detail::wholeWarp, class Value = NullType, int = 0>
  class WarpMergeSort : public detail::GroupMergeSort<Key, Value, items, detail::Warp<threads>> {
  public:
    using WarpMergeSort::GroupMergeSort::GroupMergeSort;
  };

  /// The unnamed parameters tune a GPU's passes.
  template <class Key,
            int x,
            int items,
            class Value = NullType,
            int = 4,
            bool = true,
            auto = 0,
            auto = 0,
            int y = 1,
            int z = 1,
            int = 0>
  class BlockRadixSort : public detail::Collective {
    using Order = detail::RadixOrder<Key>;
    using Group = detail::Block<x * y * z>;

  public:
    using Collective::Collective;

#define SEPTUM_CUB_RADIX_SORT(Name, isDescending, toStriped)                                                 \
  void Name(Key(&keys)[items], int beginBit = 0, int endBit = Order::bits) {                                 \
    Order const order(isDescending, beginBit, endBit);                                                       \
    detail::sortInGroup<items>(Group(), +keys, detail::NoValues(), order, Group::size() * items, toStriped); \
  }                                                                                                          \
  void Name(Key(&keys)[items], Value(&values)[items], int beginBit = 0, int endBit = Order::bits) {          \
    Order const order(isDescending, beginBit, endBit);                                                       \
    detail::sortInGroup<items>(Group(), +keys, +values, order, Group::size() * items, toStriped);            \
  }
    SEPTUM_CUB_RADIX_SORT(Sort, false, false)
    SEPTUM_CUB_RADIX_SORT(SortDescending, true, false)
    SEPTUM_CUB_RADIX_SORT(SortBlockedToStriped, false, true)
    SEPTUM_CUB_RADIX_SORT(SortDescendingBlockedToStriped, true, true)
#undef SEPTUM_CUB_RADIX_SORT
  };
}  // namespace hipcub
