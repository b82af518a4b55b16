#pragma once

// The floating-point functions of HIP that the C library lacks.

#include <fenv.h>
#include <math.h>
#include <time.h>

#include <limits>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/SpecialFunctions.h"

namespace septum::internal {
  /// A GPU clamps a value that the integer cannot hold, and makes 0 of a NaN.
  template <class Integer, class Real>
  Integer clampedCast(Real x) {
    using Limits = std::numeric_limits<Integer>;
    if (x >= static_cast<Real>(Limits::max())) {
      return Limits::max();
    }
    if (x <= static_cast<Real>(Limits::min())) {
      return Limits::min();
    }
    return std::isnan(x) ? 0 : static_cast<Integer>(x);
  }

  /// sin(pi * (x + quarterTurns / 2)), exact at multiples of a half.
  inline double sinOfHalfTurns(double x, int quarterTurns) {
    int quadrant = 0;
    double const angle = M_PI * std::remquo(x, 0.5, &quadrant);
    quadrant += quarterTurns;
    double const value = (quadrant & 1) != 0 ? std::cos(angle) : std::sin(angle);
    return (quadrant & 2) != 0 ? -value : value;
  }

  template <class Real>
  long double euclideanLength(int size, Real const* values) {
    long double squares = 0;
    for (int i = 0; i < size; ++i) {
      if (std::isinf(values[i])) {
        return std::fabs(values[i]);
      }
      squares += static_cast<long double>(values[i]) * values[i];
    }
    return std::sqrt(squares);
  }

  /// The compiler takes rounding to be fixed. Volatile copies keep it from moving the operation, or doing it itself.
  template <class Operation, class... Operands>
  auto rounded(int mode, Operation operation, Operands... operands) {
    int const previous = exchangeRounding(mode);
    auto const volatile result = operation(*static_cast<Operands volatile*>(&operands)...);
    exchangeRounding(previous);
    return result;
  }
}  // namespace septum::internal

#define SEPTUM_EXTREME(name, ofReals, comparison)                                                              \
  template <class A, class B>                                                                                  \
    requires((std::is_arithmetic_v<A> || std::is_enum_v<A>) && (std::is_arithmetic_v<B> || std::is_enum_v<B>)) \
  constexpr auto name(A a, B b) {                                                                              \
    using T = decltype(+a + +b);                                                                               \
    if constexpr (std::is_floating_point_v<T>) {                                                               \
      return ofReals(T(a), T(b));                                                                              \
    } else {                                                                                                   \
      return T(a) comparison T(b) ? T(a) : T(b);                                                               \
    }                                                                                                          \
  }
SEPTUM_EXTREME(min, std::fmin, <)
SEPTUM_EXTREME(max, std::fmax, >)
#undef SEPTUM_EXTREME

// Templates, so that a C library that has the function keeps it.
#define SEPTUM_REAL_FUNCTIONS(T, f)                             \
  template <class = void>                                       \
  T rsqrt##f(T x) {                                             \
    return 1 / std::sqrt(x);                                    \
  }                                                             \
  template <class = void>                                       \
  T rcbrt##f(T x) {                                             \
    return 1 / std::cbrt(x);                                    \
  }                                                             \
  template <class = void>                                       \
  T rhypot##f(T x, T y) {                                       \
    return 1 / std::hypot(x, y);                                \
  }                                                             \
  template <class = void>                                       \
  T norm3d##f(T x, T y, T z) {                                  \
    return std::hypot(x, y, z);                                 \
  }                                                             \
  template <class = void>                                       \
  T rnorm3d##f(T x, T y, T z) {                                 \
    return 1 / std::hypot(x, y, z);                             \
  }                                                             \
  template <class = void>                                       \
  T norm4d##f(T x, T y, T z, T w) {                             \
    return std::hypot(std::hypot(x, y), z, w);                  \
  }                                                             \
  template <class = void>                                       \
  T rnorm4d##f(T x, T y, T z, T w) {                            \
    return 1 / norm4d##f(x, y, z, w);                           \
  }                                                             \
  template <class = void>                                       \
  T normcdf##f(T x) {                                           \
    return std::erfc(-x * M_SQRT1_2) / 2;                       \
  }                                                             \
  template <class = void>                                       \
  T normcdfinv##f(T x) {                                        \
    return -M_SQRT2 * septum::internal::inverseErfc(2.0 * x);   \
  }                                                             \
  template <class = void>                                       \
  T erfinv##f(T x) {                                            \
    return septum::internal::inverseErf(x);                     \
  }                                                             \
  template <class = void>                                       \
  T erfcinv##f(T x) {                                           \
    return septum::internal::inverseErfc(x);                    \
  }                                                             \
  template <class = void>                                       \
  T erfcx##f(T x) {                                             \
    return septum::internal::scaledErfc(x);                     \
  }                                                             \
  template <class = void>                                       \
  T cyl_bessel_i0##f(T x) {                                     \
    return septum::internal::modifiedBessel(0, x);              \
  }                                                             \
  template <class = void>                                       \
  T cyl_bessel_i1##f(T x) {                                     \
    return septum::internal::modifiedBessel(1, x);              \
  }                                                             \
  template <class = void>                                       \
  T norm##f(int size, T const* values) {                        \
    return septum::internal::euclideanLength(size, values);     \
  }                                                             \
  template <class = void>                                       \
  T rnorm##f(int size, T const* values) {                       \
    return 1 / septum::internal::euclideanLength(size, values); \
  }                                                             \
  template <class = void>                                       \
  T sinpi##f(T x) {                                             \
    return septum::internal::sinOfHalfTurns(x, 0);              \
  }                                                             \
  template <class = void>                                       \
  T cospi##f(T x) {                                             \
    return septum::internal::sinOfHalfTurns(x, 1);              \
  }                                                             \
  template <class = void>                                       \
  void sincospi##f(T x, T* sine, T* cosine) {                   \
    *sine = sinpi##f(x);                                        \
    *cosine = cospi##f(x);                                      \
  }
SEPTUM_REAL_FUNCTIONS(float, f)
SEPTUM_REAL_FUNCTIONS(double, )
#undef SEPTUM_REAL_FUNCTIONS

inline void sincos(float x, float* sine, float* cosine) { ::sincosf(x, sine, cosine); }

// Macros, since glibc declares these names without exporting them.
#define __cosf(...) ::cosf(__VA_ARGS__)
#define __exp10f(...) ::exp10f(__VA_ARGS__)
#define __expf(...) ::expf(__VA_ARGS__)
#define __log10f(...) ::log10f(__VA_ARGS__)
#define __log2f(...) ::log2f(__VA_ARGS__)
#define __logf(...) ::logf(__VA_ARGS__)
#define __powf(...) ::powf(__VA_ARGS__)
#define __sincosf(...) ::sincosf(__VA_ARGS__)
#define __sinf(...) ::sinf(__VA_ARGS__)
#define __tanf(...) ::tanf(__VA_ARGS__)

inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / std::sqrt(double{x})); }
inline float __fmaf_rn(float x, float y, float z) { return std::fma(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return std::fma(x, y, z); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }

#define SEPTUM_ROUNDED_ARITHMETIC(T, letter)                    \
  inline T __##letter##add_rn(T x, T y) { return x + y; }       \
  inline T __##letter##sub_rn(T x, T y) { return x - y; }       \
  inline T __##letter##mul_rn(T x, T y) {                       \
    T product = x * y;                                          \
    asm("" : "+x"(product)); /* never fused with an addition */ \
    return product;                                             \
  }                                                             \
  inline T __##letter##div_rn(T x, T y) { return x / y; }       \
  inline T __##letter##rcp_rn(T x) { return 1 / x; }            \
  inline T __##letter##sqrt_rn(T x) { return std::sqrt(x); }
SEPTUM_ROUNDED_ARITHMETIC(float, f)
SEPTUM_ROUNDED_ARITHMETIC(double, d)
#undef SEPTUM_ROUNDED_ARITHMETIC

#define SEPTUM_CONVERSIONS(Real, name, Integer)                                                                   \
  inline Integer __##Real##2##name##_rn(Real x) { return septum::internal::clampedCast<Integer>(std::rint(x)); }  \
  inline Integer __##Real##2##name##_rz(Real x) { return septum::internal::clampedCast<Integer>(std::trunc(x)); } \
  inline Integer __##Real##2##name##_ru(Real x) { return septum::internal::clampedCast<Integer>(std::ceil(x)); }  \
  inline Integer __##Real##2##name##_rd(Real x) { return septum::internal::clampedCast<Integer>(std::floor(x)); } \
  inline Real __##name##2##Real##_rn(Integer x) { return static_cast<Real>(x); }
SEPTUM_CONVERSIONS(float, int, int)
SEPTUM_CONVERSIONS(float, uint, unsigned)
SEPTUM_CONVERSIONS(float, ll, long long)
SEPTUM_CONVERSIONS(float, ull, unsigned long long)
SEPTUM_CONVERSIONS(double, int, int)
SEPTUM_CONVERSIONS(double, uint, unsigned)
SEPTUM_CONVERSIONS(double, ll, long long)
SEPTUM_CONVERSIONS(double, ull, unsigned long long)
#undef SEPTUM_CONVERSIONS

// Templates, so that only those that are called cost compilation time.
#define SEPTUM_ROUNDED(Result, name, suffix, mode, parameters, ...) \
  template <class = void>                                           \
  Result name##suffix parameters {                                  \
    return septum::internal::rounded(mode, name##_rn, __VA_ARGS__); \
  }
#define SEPTUM_DIRECTED(Result, name, ...)                      \
  SEPTUM_ROUNDED(Result, name, _rz, FE_TOWARDZERO, __VA_ARGS__) \
  SEPTUM_ROUNDED(Result, name, _ru, FE_UPWARD, __VA_ARGS__)     \
  SEPTUM_ROUNDED(Result, name, _rd, FE_DOWNWARD, __VA_ARGS__)
#define SEPTUM_DIRECTED_OPERATIONS(T, letter, fma)      \
  SEPTUM_DIRECTED(T, __##letter##add, (T x, T y), x, y) \
  SEPTUM_DIRECTED(T, __##letter##sub, (T x, T y), x, y) \
  SEPTUM_DIRECTED(T, __##letter##mul, (T x, T y), x, y) \
  SEPTUM_DIRECTED(T, __##letter##div, (T x, T y), x, y) \
  SEPTUM_DIRECTED(T, __##letter##rcp, (T x), x)         \
  SEPTUM_DIRECTED(T, __##letter##sqrt, (T x), x)        \
  SEPTUM_DIRECTED(T, fma, (T x, T y, T z), x, y, z)     \
  SEPTUM_DIRECTED(T, __ll2##T, (long long x), x)        \
  SEPTUM_DIRECTED(T, __ull2##T, (unsigned long long x), x)
SEPTUM_DIRECTED_OPERATIONS(float, f, __fmaf)
SEPTUM_DIRECTED_OPERATIONS(double, d, __fma)
SEPTUM_DIRECTED(float, __int2float, (int x), x)
SEPTUM_DIRECTED(float, __uint2float, (unsigned x), x)
SEPTUM_DIRECTED(float, __double2float, (double x), x)
#undef SEPTUM_DIRECTED_OPERATIONS
#undef SEPTUM_DIRECTED
#undef SEPTUM_ROUNDED
