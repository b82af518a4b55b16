#pragma once

// What hip_fp16.h and hip_bf16.h have in common. `T` is a number of 16 bits, and `Pair` two of them.

#include <hip/hip_runtime.h>

#include <concepts>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Maths.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/NarrowFloat.h"

#define SEPTUM_NARROW_OPERATOR(T, sign) \
  friend T operator sign(T a, T b) {    \
    return double {                     \
      float { a }                       \
    }                                   \
    sign float{b};                      \
  }                                     \
  T& operator sign## = (T other) { return *this = *this sign other; }

#define SEPTUM_PAIR_OPERATOR(Pair, sign)                                             \
  friend Pair operator sign(Pair a, Pair b) { return {a.x sign b.x, a.y sign b.y}; } \
  Pair& operator sign## = (Pair other) { return *this = *this sign other; }

#define SEPTUM_STEP_OPERATOR(T, sign, one)                \
  T& operator sign##sign() { return *this sign## = one; } \
  T operator sign##sign(int) {                            \
    T const old = *this;                                  \
    *this sign## = one;                                   \
    return old;                                           \
  }

#define SEPTUM_NARROW_COMPARISON(T, sign) \
  friend bool operator sign(T a, T b) { return float{a} sign float{b}; }

#define SEPTUM_PAIR_COMPARISON(Pair, sign) \
  friend bool operator sign(Pair a, Pair b) { return a.x sign b.x && a.y sign b.y; }

#define SEPTUM_NARROW_TYPES(T, Pair, fractionBits)                                                       \
  struct T##_raw {                                                                                       \
    unsigned short x;                                                                                    \
  };                                                                                                     \
  struct alignas(4) Pair##_raw {                                                                         \
    unsigned short x, y;                                                                                 \
  };                                                                                                     \
  struct T {                                                                                             \
    using Format = septum::internal::NarrowFormat<fractionBits>;                                         \
    T() = default;                                                                                       \
    constexpr T(T##_raw const& raw) : bits_(raw.x) {}                                                    \
    template <class Number>                                                                              \
      requires(std::is_arithmetic_v<Number> || septum::internal::NativeHalf<Number>)                     \
    T(Number number) : bits_(Format::encode(septum::internal::widened(number))) {}                       \
    constexpr operator T##_raw() const { return {bits_}; }                                               \
    operator T##_raw() const volatile { return {bits_}; }                                                \
    /* Templates, so that they lose every tie and the type stays trivially copyable. */                  \
    template <std::same_as<T##_raw> Raw>                                                                 \
    T(Raw const volatile& raw) : bits_(raw.x) {}                                                         \
    template <int = 0>                                                                                   \
    T operator=(T other) volatile {                                                                      \
      bits_ = other.bits_;                                                                               \
      return other;                                                                                      \
    }                                                                                                    \
    template <septum::internal::NativeHalf Native>                                                       \
    operator Native() const {                                                                            \
      return static_cast<Native>(Format::decode(bits_));                                                 \
    }                                                                                                    \
    operator float() const { return Format::decode(bits_); }                                             \
    template <class Integer>                                                                             \
      requires std::is_integral_v<Integer>                                                               \
    operator Integer() const {                                                                           \
      float const value = *this;                                                                         \
      return std::is_same_v<Integer, bool> ? value != 0 : septum::internal::clampedCast<Integer>(value); \
    }                                                                                                    \
    T operator+() const { return *this; }                                                                \
    T operator-() const { return T##_raw{static_cast<unsigned short>(bits_ ^ Format::sign)}; }           \
    SEPTUM_NARROW_OPERATOR(T, +)                                                                         \
    SEPTUM_NARROW_OPERATOR(T, -)                                                                         \
    SEPTUM_NARROW_OPERATOR(T, *)                                                                         \
    SEPTUM_NARROW_OPERATOR(T, /)                                                                         \
    SEPTUM_STEP_OPERATOR(T, +, 1)                                                                        \
    SEPTUM_STEP_OPERATOR(T, -, 1)                                                                        \
    SEPTUM_NARROW_COMPARISON(T, ==)                                                                      \
    SEPTUM_NARROW_COMPARISON(T, !=)                                                                      \
    SEPTUM_NARROW_COMPARISON(T, <)                                                                       \
    SEPTUM_NARROW_COMPARISON(T, <=)                                                                      \
    SEPTUM_NARROW_COMPARISON(T, >)                                                                       \
    SEPTUM_NARROW_COMPARISON(T, >=)                                                                      \
  private:                                                                                               \
    unsigned short bits_;                                                                                \
  };                                                                                                     \
  /* may_alias, since kernels routinely read an array of numbers as pairs. */                            \
  struct [[gnu::may_alias]] alignas(4) Pair {                                                            \
    Pair() = default;                                                                                    \
    constexpr Pair(T x, T y) : x(x), y(y) {}                                                             \
    constexpr Pair(Pair##_raw raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                             \
    constexpr operator Pair##_raw() const { return {T##_raw(x).x, T##_raw(y).x}; }                       \
    Pair operator+() const { return *this; }                                                             \
    Pair operator-() const { return {-x, -y}; }                                                          \
    SEPTUM_PAIR_OPERATOR(Pair, +)                                                                        \
    SEPTUM_PAIR_OPERATOR(Pair, -)                                                                        \
    SEPTUM_PAIR_OPERATOR(Pair, *)                                                                        \
    SEPTUM_PAIR_OPERATOR(Pair, /)                                                                        \
    SEPTUM_STEP_OPERATOR(Pair, +, Pair(1, 1))                                                            \
    SEPTUM_STEP_OPERATOR(Pair, -, Pair(1, 1))                                                            \
    SEPTUM_PAIR_COMPARISON(Pair, ==)                                                                     \
    SEPTUM_PAIR_COMPARISON(Pair, <)                                                                      \
    SEPTUM_PAIR_COMPARISON(Pair, <=)                                                                     \
    SEPTUM_PAIR_COMPARISON(Pair, >)                                                                      \
    SEPTUM_PAIR_COMPARISON(Pair, >=)                                                                     \
    T x, y;                                                                                              \
  };

#define SEPTUM_NARROW_UNARY(T, Pair, name, pairName, result) \
  inline T name(T number) {                                  \
    double const x = float{number};                          \
    return result;                                           \
  }                                                          \
  inline Pair pairName(Pair pair) { return {name(pair.x), name(pair.y)}; }

#define SEPTUM_NARROW_BINARY(T, Pair, name, pairName, result) \
  inline T name(T a, T b) { return result; }                  \
  inline Pair pairName(Pair a, Pair b) { return {name(a.x, b.x), name(a.y, b.y)}; }

#define SEPTUM_NARROW_ARITHMETIC(T, Pair, name, sign)            \
  SEPTUM_NARROW_BINARY(T, Pair, name, name##2, a sign b)         \
  SEPTUM_NARROW_BINARY(T, Pair, name##_rn, name##2_rn, a sign b) \
  SEPTUM_NARROW_BINARY(T, Pair, name##_sat, name##2_sat, __saturatef(a sign b))

#define SEPTUM_NARROW_MULTIPLY_ADD(T, Pair, suffix, result)                     \
  inline T __hfma##suffix(T a, T b, T c) {                                      \
    T const x = septum::internal::multiplyAndAdd(float{a}, float{b}, float{c}); \
    return result;                                                              \
  }                                                                             \
  inline Pair __hfma2##suffix(Pair a, Pair b, Pair c) {                         \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};      \
  }

#define SEPTUM_NARROW_TEST(T, Pair, name, result)                                                 \
  inline bool __h##name(T a, T b) { return result; }                                              \
  inline Pair __h##name##2(Pair a, Pair b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
  inline bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

// The second form also holds if either is NaN.
#define SEPTUM_NARROW_TESTS(T, Pair, name, result) \
  SEPTUM_NARROW_TEST(T, Pair, name, result)        \
  SEPTUM_NARROW_TEST(T, Pair, name##u, __hisnan(a) || __hisnan(b) || (result))

#define SEPTUM_NARROW_ROUNDED(T, name, suffix, rounding, Number, numberName)                               \
  inline T __##numberName##2##name##suffix(Number x) {                                                     \
    return T##_raw{T::Format::encode(septum::internal::widened(x), septum::internal::Rounding::rounding)}; \
  }

#define SEPTUM_NARROW_FROM(T, name, Number, numberName)               \
  SEPTUM_NARROW_ROUNDED(T, name, _rn, nearest, Number, numberName)    \
  SEPTUM_NARROW_ROUNDED(T, name, _rz, towardZero, Number, numberName) \
  SEPTUM_NARROW_ROUNDED(T, name, _ru, up, Number, numberName)         \
  SEPTUM_NARROW_ROUNDED(T, name, _rd, down, Number, numberName)

#define SEPTUM_NARROW_INTEGER(T, name, Integer, integerName)              \
  SEPTUM_NARROW_FROM(T, name, Integer, integerName)                       \
  inline Integer __##name##2##integerName##_rn(T x) { return hrint(x); }  \
  inline Integer __##name##2##integerName##_rz(T x) { return htrunc(x); } \
  inline Integer __##name##2##integerName##_ru(T x) { return hceil(x); }  \
  inline Integer __##name##2##integerName##_rd(T x) { return hfloor(x); }

#define SEPTUM_NARROW_FUNCTIONS(T, Pair, name, pairName)                                         \
  inline bool __hisnan(T x) { return (T##_raw(x).x & ~T::Format::sign) > T::Format::infinity; }  \
  inline bool __hisinf(T x) { return (T##_raw(x).x & ~T::Format::sign) == T::Format::infinity; } \
  inline Pair __hisnan2(Pair a) { return {__hisnan(a.x), __hisnan(a.y)}; }                       \
  inline Pair __hisinf2(Pair a) { return {__hisinf(a.x), __hisinf(a.y)}; }                       \
  SEPTUM_NARROW_ARITHMETIC(T, Pair, __hadd, +)                                                   \
  SEPTUM_NARROW_ARITHMETIC(T, Pair, __hsub, -)                                                   \
  SEPTUM_NARROW_ARITHMETIC(T, Pair, __hmul, *)                                                   \
  SEPTUM_NARROW_BINARY(T, Pair, __hdiv, __h2div, a / b)                                          \
  SEPTUM_NARROW_BINARY(T, Pair, __hmax, __hmax2, __hisnan(a) || a < b ? b : a)                   \
  SEPTUM_NARROW_BINARY(T, Pair, __hmin, __hmin2, __hisnan(a) || b < a ? b : a)                   \
  SEPTUM_NARROW_BINARY(T, Pair, __hmax_nan, __hmax2_nan, __hisnan(b) || a < b ? b : a)           \
  SEPTUM_NARROW_BINARY(T, Pair, __hmin_nan, __hmin2_nan, __hisnan(b) || b < a ? b : a)           \
  SEPTUM_NARROW_MULTIPLY_ADD(T, Pair, , x)                                                       \
  SEPTUM_NARROW_MULTIPLY_ADD(T, Pair, _sat, __saturatef(x))                                      \
  SEPTUM_NARROW_TESTS(T, Pair, eq, a == b)                                                       \
  SEPTUM_NARROW_TESTS(T, Pair, ne, a < b || b < a)                                               \
  SEPTUM_NARROW_TESTS(T, Pair, lt, a < b)                                                        \
  SEPTUM_NARROW_TESTS(T, Pair, le, a <= b)                                                       \
  SEPTUM_NARROW_TESTS(T, Pair, gt, a > b)                                                        \
  SEPTUM_NARROW_TESTS(T, Pair, ge, a >= b)                                                       \
  SEPTUM_NARROW_UNARY(T, Pair, __habs, __habs2, std::fabs(x))                                    \
  SEPTUM_NARROW_UNARY(T, Pair, __hneg, __hneg2, -x)                                              \
  SEPTUM_NARROW_UNARY(T, Pair, hceil, h2ceil, std::ceil(x))                                      \
  SEPTUM_NARROW_UNARY(T, Pair, hcos, h2cos, std::cos(x))                                         \
  SEPTUM_NARROW_UNARY(T, Pair, hexp, h2exp, std::exp(x))                                         \
  SEPTUM_NARROW_UNARY(T, Pair, hexp10, h2exp10, std::pow(10, x))                                 \
  SEPTUM_NARROW_UNARY(T, Pair, hexp2, h2exp2, std::exp2(x))                                      \
  SEPTUM_NARROW_UNARY(T, Pair, hfloor, h2floor, std::floor(x))                                   \
  SEPTUM_NARROW_UNARY(T, Pair, hlog, h2log, std::log(x))                                         \
  SEPTUM_NARROW_UNARY(T, Pair, hlog10, h2log10, std::log10(x))                                   \
  SEPTUM_NARROW_UNARY(T, Pair, hlog2, h2log2, std::log2(x))                                      \
  SEPTUM_NARROW_UNARY(T, Pair, hrcp, h2rcp, 1 / x)                                               \
  SEPTUM_NARROW_UNARY(T, Pair, hrint, h2rint, std::rint(x))                                      \
  SEPTUM_NARROW_UNARY(T, Pair, hrsqrt, h2rsqrt, 1 / std::sqrt(x))                                \
  SEPTUM_NARROW_UNARY(T, Pair, hsin, h2sin, std::sin(x))                                         \
  SEPTUM_NARROW_UNARY(T, Pair, hsqrt, h2sqrt, std::sqrt(x))                                      \
  SEPTUM_NARROW_UNARY(T, Pair, htrunc, h2trunc, std::trunc(x))                                   \
  SEPTUM_NARROW_FROM(T, name, float, float)                                                      \
  SEPTUM_NARROW_INTEGER(T, name, short, short)                                                   \
  SEPTUM_NARROW_INTEGER(T, name, unsigned short, ushort)                                         \
  SEPTUM_NARROW_INTEGER(T, name, int, int)                                                       \
  SEPTUM_NARROW_INTEGER(T, name, unsigned, uint)                                                 \
  SEPTUM_NARROW_INTEGER(T, name, long long, ll)                                                  \
  SEPTUM_NARROW_INTEGER(T, name, unsigned long long, ull)                                        \
  inline T __float2##name(float x) { return x; }                                                 \
  inline T __double2##name(double x) { return x; }                                               \
  inline float __##name##2##float(T x) { return x; }                                             \
  inline short __##name##_as_short(T x) { return static_cast<short>(T##_raw(x).x); }             \
  inline unsigned short __##name##_as_ushort(T x) { return T##_raw(x).x; }                       \
  inline T __short_as_##name(short x) { return T##_raw{static_cast<unsigned short>(x)}; }        \
  inline T __ushort_as_##name(unsigned short x) { return T##_raw{x}; }                           \
  inline Pair make_##pairName(T x, T y) { return {x, y}; }                                       \
  inline Pair __halves2##pairName(T x, T y) { return {x, y}; }                                   \
  inline Pair __##name##2##pairName(T x) { return {x, x}; }                                      \
  inline Pair __float2##pairName##_rn(float x) { return {x, x}; }                                \
  inline Pair __floats2##pairName##_rn(float x, float y) { return {x, y}; }                      \
  inline Pair __float22##pairName##_rn(float2 a) { return {a.x, a.y}; }                          \
  inline float2 __##pairName##2##float2(Pair a) { return {a.x, a.y}; }                           \
  inline float __low2float(Pair a) { return a.x; }                                               \
  inline float __high2float(Pair a) { return a.y; }                                              \
  inline T __low2##name(Pair a) { return a.x; }                                                  \
  inline T __high2##name(Pair a) { return a.y; }                                                 \
  inline Pair __low2##pairName(Pair a) { return {a.x, a.x}; }                                    \
  inline Pair __high2##pairName(Pair a) { return {a.y, a.y}; }                                   \
  inline Pair __lows2##pairName(Pair a, Pair b) { return {a.x, b.x}; }                           \
  inline Pair __highs2##pairName(Pair a, Pair b) { return {a.y, b.y}; }                          \
  inline Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }                                   \
  SEPTUM_NARROW_IN_KERNELS(T, unsigned short)                                                    \
  SEPTUM_NARROW_IN_KERNELS(Pair, unsigned)

#ifdef __HIPCC__
#define SEPTUM_NARROW_IN_KERNELS(T, Bits)                                                                  \
  template <>                                                                                              \
  inline constexpr bool septum::internal::isShuffled<T> = true;                                            \
  inline T __ldca(T const* address) { return *address; }                                                   \
  inline T __ldcg(T const* address) { return *address; }                                                   \
  inline T __ldcs(T const* address) { return *address; }                                                   \
  inline T unsafeAtomicAdd(T* address, T value) {                                                          \
    auto const add = [value](Bits old) { return std::bit_cast<Bits>(std::bit_cast<T>(old) + value); };     \
    return std::bit_cast<T>(septum::internal::updateAtomically(reinterpret_cast<Bits*>(address), add));    \
  }                                                                                                        \
  [[deprecated("HIP 7 has only unsafeAtomicAdd for this type")]] inline T atomicAdd(T* address, T value) { \
    return unsafeAtomicAdd(address, value);                                                                \
  }
#else
#define SEPTUM_NARROW_IN_KERNELS(T, Bits)
#endif
