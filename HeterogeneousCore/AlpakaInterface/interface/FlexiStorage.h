#pragma once

#include <cstdint>
#include <limits>

#include "FWCore/Framework/interface/Members.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace cms::alpakatools {

  inline constexpr std::uint32_t kDynamicSize = std::numeric_limits<std::uint32_t>::max();
  inline constexpr std::uint32_t kOverflow = kDynamicSize - 1;

  /// An array. Sizes in templates have 64 bits, so that the -1 of older packages can stand for kDynamicSize.
  template <class T, std::int64_t N>
  class FlexiStorage {
    static_assert(N >= 0 && N < kOverflow);

  public:
    ALPAKA_FN_HOST_ACC constexpr std::uint32_t capacity() const { return N; }
    ALPAKA_FN_HOST_ACC constexpr T* data() { return elements_; }
    ALPAKA_FN_HOST_ACC constexpr T const* data() const { return elements_; }
    ALPAKA_FN_HOST_ACC constexpr T& operator[](std::uint32_t index) { return elements_[index]; }
    ALPAKA_FN_HOST_ACC constexpr T const& operator[](std::uint32_t index) const { return elements_[index]; }

  private:
    T elements_[N == 0 ? 1 : N];
    SEPTUM_DETAIL_MEMBERS("", elements_);
  };

  /// The same over memory that the caller owns.
  template <class T, std::int64_t N>
    requires(N == kDynamicSize || N == -1)
  class FlexiStorage<T, N> {
  public:
    ALPAKA_FN_HOST_ACC constexpr void init(T* elements, std::uint32_t capacity) {
      elements_ = elements;
      capacity_ = capacity;
    }

    ALPAKA_FN_HOST_ACC constexpr std::uint32_t capacity() const { return capacity_; }
    ALPAKA_FN_HOST_ACC constexpr T* data() { return elements_; }
    ALPAKA_FN_HOST_ACC constexpr T const* data() const { return elements_; }
    ALPAKA_FN_HOST_ACC constexpr T& operator[](std::uint32_t index) { return elements_[index]; }
    ALPAKA_FN_HOST_ACC constexpr T const& operator[](std::uint32_t index) const { return elements_[index]; }

  private:
    T* elements_;
    std::uint32_t capacity_;
  };

}  // namespace cms::alpakatools
