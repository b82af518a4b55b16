#pragma once

#include <cmath>
#include <type_traits>

#include "HeterogeneousCore/Alpaka/interface/detail/Macros.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"

namespace alpaka {

  namespace detail {
    /// The type in which the standard library would compute. A GPU lacks some of its overloads for mixed types.
    template <class... Numbers>
    using Real = std::common_type_t<std::conditional_t<std::is_floating_point_v<Numbers>, Numbers, double>...>;
  }  // namespace detail

  /// Users also call these from functions that are constexpr or ALPAKA_FN_HOST_ACC.
  namespace math {

#define SEPTUM_AS_IN_STD(name)                                           \
  template <concepts::Acc TAcc, class... Numbers>                        \
  ALPAKA_FN_HOST_ACC auto name(TAcc const&, Numbers... numbers) {        \
    return std::name(static_cast<detail::Real<Numbers...>>(numbers)...); \
  }
    SEPTUM_AS_IN_STD(sqrt)
    SEPTUM_AS_IN_STD(cbrt)
    SEPTUM_AS_IN_STD(exp)
    SEPTUM_AS_IN_STD(log)
    SEPTUM_AS_IN_STD(log2)
    SEPTUM_AS_IN_STD(log10)
    SEPTUM_AS_IN_STD(pow)
    SEPTUM_AS_IN_STD(sin)
    SEPTUM_AS_IN_STD(cos)
    SEPTUM_AS_IN_STD(tan)
    SEPTUM_AS_IN_STD(asin)
    SEPTUM_AS_IN_STD(acos)
    SEPTUM_AS_IN_STD(atan)
    SEPTUM_AS_IN_STD(atan2)
    SEPTUM_AS_IN_STD(sinh)
    SEPTUM_AS_IN_STD(cosh)
    SEPTUM_AS_IN_STD(tanh)
    SEPTUM_AS_IN_STD(asinh)
    SEPTUM_AS_IN_STD(acosh)
    SEPTUM_AS_IN_STD(atanh)
    SEPTUM_AS_IN_STD(floor)
    SEPTUM_AS_IN_STD(ceil)
    SEPTUM_AS_IN_STD(round)
    SEPTUM_AS_IN_STD(lround)
    SEPTUM_AS_IN_STD(llround)
    SEPTUM_AS_IN_STD(trunc)
    SEPTUM_AS_IN_STD(fmod)
    SEPTUM_AS_IN_STD(remainder)
    SEPTUM_AS_IN_STD(fma)
    SEPTUM_AS_IN_STD(copysign)
    SEPTUM_AS_IN_STD(erf)
    SEPTUM_AS_IN_STD(isnan)
    SEPTUM_AS_IN_STD(isinf)
    SEPTUM_AS_IN_STD(isfinite)
#undef SEPTUM_AS_IN_STD

    template <concepts::Acc TAcc, class T>
    ALPAKA_FN_HOST_ACC auto abs(TAcc const&, T value) {
      if constexpr (std::is_floating_point_v<T>)
        return std::fabs(value);
      else
        return value > 0 ? +value : -value;
    }

    template <concepts::Acc TAcc, class A, class B>
    ALPAKA_FN_HOST_ACC auto min(TAcc const&, A a, B b) {
      using T = std::common_type_t<A, B>;
      if constexpr (std::is_floating_point_v<T>)
        return TAcc::smaller(static_cast<T>(a), static_cast<T>(b));
      else
        return static_cast<T>(b) < static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
    }

    template <concepts::Acc TAcc, class A, class B>
    ALPAKA_FN_HOST_ACC auto max(TAcc const&, A a, B b) {
      using T = std::common_type_t<A, B>;
      if constexpr (std::is_floating_point_v<T>)
        return TAcc::larger(static_cast<T>(a), static_cast<T>(b));
      else
        return static_cast<T>(a) < static_cast<T>(b) ? static_cast<T>(b) : static_cast<T>(a);
    }

    ALPAKA_NO_HOST_ACC_WARNING
    template <concepts::Acc TAcc, class T>
    ALPAKA_FN_HOST_ACC auto rsqrt(TAcc const&, T value) {
      return TAcc::inverseRoot(static_cast<detail::Real<T>>(value));
    }

    template <concepts::Acc TAcc, class T>
    ALPAKA_FN_HOST_ACC void sincos(TAcc const&, std::type_identity_t<T> angle, T& sine, T& cosine) {
      sine = std::sin(angle);
      cosine = std::cos(angle);
    }

  }  // namespace math

}  // namespace alpaka
