#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

struct __half;
struct __hip_bfloat16;
struct hip_bfloat16;

namespace hipcub {
  namespace detail {
    /// The bits of the largest finite number, for the floating-point types that the standard library does not know.
    template <class T>
    inline constexpr std::uint16_t largestBits = 0;
    template <>
    inline constexpr std::uint16_t largestBits<__half> = 0x7bff;
    template <>
    inline constexpr std::uint16_t largestBits<__hip_bfloat16> = 0x7f7f;
    template <>
    inline constexpr std::uint16_t largestBits<hip_bfloat16> = 0x7f7f;
#ifdef __FLT16_MANT_DIG__
    template <>
    inline constexpr std::uint16_t largestBits<_Float16> = 0x7bff;
#endif

    template <class T>
    concept NarrowFloat = (largestBits<std::remove_cv_t<T>> != 0);

    template <class T>
    using Widened = std::conditional_t<NarrowFloat<T>, float, T>;
  }  // namespace detail

  template <class T>
  struct Traits {
    static_assert(std::numeric_limits<T>::is_specialized,
                  "this type has no known limits: specialize std::numeric_limits, or use Reduce with an initial value");

    static constexpr T Max() { return std::numeric_limits<T>::max(); }
    static constexpr T Lowest() { return std::numeric_limits<T>::lowest(); }
  };

  template <detail::NarrowFloat T>
  struct Traits<T> {
    using Number = std::remove_cv_t<T>;

    static constexpr Number Max() { return std::bit_cast<Number>(detail::largestBits<Number>); }
    static constexpr Number Lowest() {
      return std::bit_cast<Number, std::uint16_t>(detail::largestBits<Number> | 0x8000);
    }
  };
}  // namespace hipcub
