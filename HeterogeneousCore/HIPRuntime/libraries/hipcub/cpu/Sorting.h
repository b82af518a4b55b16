#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Traits.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Types.h"

namespace hipcub::detail {
  /// The order of a radix sort: by a range of the bits of an unsigned number that grows with the key.
  template <class Key>
  class RadixOrder {
    static_assert(sizeof(Key) <= 8 && (std::is_arithmetic_v<Key> || NarrowFloat<Key>),
                  "a radix sort's keys are numbers");

  public:
    static constexpr int bits = 8 * sizeof(Key);

    explicit RadixOrder(bool isDescending, int beginBit = 0, int endBit = bits)
        : isDescending_(isDescending), mask_(below(std::min(endBit, bits)) & ~below(beginBit)) {}

    bool operator()(Key a, Key b) const { return isDescending_ ? rank(b) < rank(a) : rank(a) < rank(b); }

  private:
    static std::uint64_t below(int bit) { return bit >= 64 ? ~0ULL : (1ULL << bit) - 1; }

    std::uint64_t rank(Key key) const {
      constexpr std::uint64_t sign = 1ULL << (bits - 1);
      std::uint64_t word = 0;
      std::memcpy(&word, &key, sizeof(Key));
      if constexpr (std::is_integral_v<Key>) {
        return (std::is_signed_v<Key> ? word ^ sign : word) & mask_;
      } else {
        return (word > sign ? ~word : word | sign) & mask_;  // the two zeros are equal
      }
    }

    bool isDescending_;
    std::uint64_t mask_;
  };

  /// Stands for the values of a sort that has only keys.
  struct NoValues {
    NullType operator[](size_t) const { return {}; }
  };

  /// Reads everything with `get(i)`, which gives a pair of key and value, before it calls `put(i, key, value)`.
  template <class Get, class Put, class Order>
  void sortStably(size_t first, size_t last, Get get, Put put, Order order) {
    std::vector<decltype(get(first))> pairs;
    pairs.reserve(last - first);
    for (size_t i = first; i < last; ++i) {
      pairs.push_back(get(i));
    }
    std::stable_sort(pairs.begin(), pairs.end(), [&](auto const& a, auto const& b) { return order(a.first, b.first); });
    for (auto const& [key, value] : pairs) {
      put(first++, key, value);
    }
  }
}  // namespace hipcub::detail
