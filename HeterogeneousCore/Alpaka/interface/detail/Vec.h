#pragma once

#include <cstddef>
#include <ostream>
#include <type_traits>

#include "HeterogeneousCore/Alpaka/interface/detail/Macros.h"

namespace alpaka {

  template <std::size_t N>
  using DimInt = std::integral_constant<std::size_t, N>;

  /// An index or an extent. Element 0 is the slowest dimension, so x is the last.
  template <class TDim, class TVal>
  class Vec {
  public:
    using DimType = TDim;
    using IdxType = TVal;
    using value_type = TVal;

    constexpr Vec() = default;
    template <class... Numbers>
      requires(sizeof...(Numbers) == TDim::value && TDim::value > 0 && (std::is_convertible_v<Numbers, TVal> && ...))
    ALPAKA_FN_HOST_ACC constexpr Vec(Numbers... numbers) : values_{static_cast<TVal>(numbers)...} {}
    template <class Other>
    ALPAKA_FN_HOST_ACC constexpr Vec(Vec<TDim, Other> const& other) {
      for (std::size_t d = 0; d != size(); ++d)
        values_[d] = static_cast<TVal>(other[d]);
    }

    ALPAKA_FN_HOST_ACC static constexpr Vec all(TVal value) {
      Vec result;
      for (TVal& each : result)
        each = value;
      return result;
    }
    ALPAKA_FN_HOST_ACC static constexpr Vec zeros() { return all(0); }
    ALPAKA_FN_HOST_ACC static constexpr Vec ones() { return all(1); }
    ALPAKA_FN_HOST_ACC static constexpr std::size_t size() { return TDim::value; }

    ALPAKA_FN_HOST_ACC constexpr TVal& operator[](std::size_t d) { return values_[d]; }
    ALPAKA_FN_HOST_ACC constexpr TVal operator[](std::size_t d) const { return values_[d]; }
    ALPAKA_FN_HOST_ACC constexpr TVal* begin() { return values_; }
    ALPAKA_FN_HOST_ACC constexpr TVal const* begin() const { return values_; }
    ALPAKA_FN_HOST_ACC constexpr TVal* end() { return values_ + size(); }
    ALPAKA_FN_HOST_ACC constexpr TVal const* end() const { return values_ + size(); }
    ALPAKA_FN_HOST_ACC constexpr TVal x() const { return fromLast<0>(); }
    ALPAKA_FN_HOST_ACC constexpr TVal y() const { return fromLast<1>(); }
    ALPAKA_FN_HOST_ACC constexpr TVal z() const { return fromLast<2>(); }

    ALPAKA_FN_HOST_ACC constexpr TVal prod() const {
      TVal product = 1;
      for (TVal const value : *this)
        product *= value;
      return product;
    }

#define SEPTUM_BY_ELEMENT(op)                                                       \
  ALPAKA_FN_HOST_ACC friend constexpr Vec operator op(Vec left, Vec const& right) { \
    for (std::size_t d = 0; d != size(); ++d)                                       \
      left[d] = static_cast<TVal>(left[d] op right[d]);                             \
    return left;                                                                    \
  }
    SEPTUM_BY_ELEMENT(+)
    SEPTUM_BY_ELEMENT(-)
    SEPTUM_BY_ELEMENT(*)
#undef SEPTUM_BY_ELEMENT

    ALPAKA_FN_HOST_ACC friend constexpr bool operator==(Vec const& left, Vec const& right) {
      for (std::size_t d = 0; d != size(); ++d)
        if (left[d] != right[d])
          return false;
      return true;
    }

    friend std::ostream& operator<<(std::ostream& out, Vec const& vec) {
      out << '(';
      for (std::size_t d = 0; d != size(); ++d)
        out << (d == 0 ? "" : ", ") << vec[d];
      return out << ')';
    }

  private:
    template <std::size_t steps>
    ALPAKA_FN_HOST_ACC constexpr TVal fromLast() const {
      static_assert(steps < TDim::value, "the Vec has too few dimensions");
      return values_[TDim::value - 1 - steps];
    }

    TVal values_[TDim::value == 0 ? 1 : TDim::value] = {};
  };

  template <class First, class... Rest>
    requires std::is_arithmetic_v<First>
  Vec(First, Rest...) -> Vec<DimInt<1 + sizeof...(Rest)>, First>;

}  // namespace alpaka
