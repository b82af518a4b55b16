#pragma once

#include <cstdint>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace cms::alpakatools {

  /// Two counters that change at once.
  class AtomicPairCounter {
  public:
    struct Counters {
      std::uint32_t first, second;
    };

    constexpr AtomicPairCounter() = default;
    ALPAKA_FN_HOST_ACC constexpr AtomicPairCounter(std::uint64_t word) : word_(word) {}
    ALPAKA_FN_HOST_ACC constexpr AtomicPairCounter(std::uint32_t first, std::uint32_t second)
        : word_(std::uint64_t{second} << 32 | first) {}

    ALPAKA_FN_HOST_ACC constexpr Counters get() const {
      return {static_cast<std::uint32_t>(word_), static_cast<std::uint32_t>(word_ >> 32)};
    }

    // Both give the old pair.

    template <class TAcc>
    ALPAKA_FN_ACC Counters add(TAcc const& acc, Counters steps) {
      std::uint64_t const step = AtomicPairCounter(steps.first, steps.second).word_;
      return AtomicPairCounter(::alpaka::atomicAdd(acc, &word_, step, ::alpaka::hierarchy::Blocks{})).get();
    }

    template <class TAcc>
    ALPAKA_FN_ACC Counters inc_add(TAcc const& acc, std::uint32_t count) {
      return add(acc, {1, count});
    }

  private:
    std::uint64_t word_ = 0;
  };

}  // namespace cms::alpakatools
