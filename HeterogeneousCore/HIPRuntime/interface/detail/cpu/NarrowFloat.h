#pragma once

// Floating-point numbers of 16 bits. Arithmetic is done in double, which is wide enough that rounding twice is
// harmless.

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace septum::internal {
  enum class Rounding { nearest, towardZero, up, down };

#ifdef __FLT16_MANT_DIG__
  template <class T>
  concept NativeHalf = std::is_same_v<T, _Float16>;
#else
  template <class T>
  concept NativeHalf = false;
#endif

  /// `value`, moved to an odd neighbour if `error` says that it is inexact. It then rounds as the exact number would.
  inline double roundedToOdd(double value, double error) {
    auto const bits = std::bit_cast<std::uint64_t>(value);
    if (error == 0 || !std::isfinite(value) || (bits & 1) != 0) {
      return value;
    }
    return std::bit_cast<double>((error > 0) == (value > 0) ? bits + 1 : bits - 1);
  }

  template <class Number>
  double widened(Number number) {
    auto const value = static_cast<double>(number);
    if constexpr (sizeof(Number) >= sizeof(double) && !std::is_same_v<Number, double>) {
      return roundedToOdd(value, static_cast<double>(static_cast<long double>(number) - value));
    }
    return value;
  }

  inline double multiplyAndAdd(double x, double y, double z) {
    double const product = x * y, sum = product + z, ofZ = sum - product;
    return roundedToOdd(sum, (product - (sum - ofZ)) + (z - ofZ));
  }

  template <int fractionBits>
  struct NarrowFormat {
    static constexpr int bias = (1 << (14 - fractionBits)) - 1;
    static constexpr unsigned sign = 0x8000, infinity = (2 * bias + 1) << fractionBits, notANumber = 0x7fff;

    static float decode(unsigned bits) {
      unsigned const magnitude = bits & ~sign;
      unsigned wide = magnitude << (23 - fractionBits);
      if constexpr (bias != 127) {
        if (magnitude >= infinity) {
          wide |= 0x7f800000;
        } else if (magnitude >> fractionBits != 0) {
          wide += (127 - bias) << 23;
        } else {
          wide = std::bit_cast<unsigned>(static_cast<float>(magnitude) / (1 << (bias - 1 + fractionBits)));
        }
      }
      return std::bit_cast<float>((bits & sign) << 16 | wide);
    }

    static unsigned short encode(double value, Rounding rounding = Rounding::nearest) {
      auto const bits = std::bit_cast<std::uint64_t>(value);
      unsigned const signBit = bits >> 48 & sign;
      int const wideExponent = static_cast<int>(bits >> 52 & 0x7ff);
      std::uint64_t significand = bits << 12 >> 12;
      if (wideExponent == 0x7ff) {
        return significand != 0 ? notANumber : signBit | infinity;
      }
      significand |= std::uint64_t{wideExponent != 0} << 52;
      int const exponent = wideExponent - 1023 + bias;
      int dropped = 52 - fractionBits + (exponent < 1 ? 1 - exponent : 0);
      dropped = dropped < 63 ? dropped : 63;
      std::uint64_t const rest = significand << (64 - dropped), half = std::uint64_t{1} << 63;
      // The leading bit adds one to the exponent, as does a carry.
      unsigned result = (exponent < 1 ? 0 : (exponent - 1) << fractionBits) + (significand >> dropped);
      bool const isAway = rounding == (signBit != 0 ? Rounding::down : Rounding::up);
      result += rounding == Rounding::nearest ? (rest | (result & 1)) > half : isAway && rest != 0;
      unsigned const largest = rounding == Rounding::nearest || isAway ? infinity : infinity - 1;
      return signBit | (result < largest ? result : largest);
    }
  };
}  // namespace septum::internal
