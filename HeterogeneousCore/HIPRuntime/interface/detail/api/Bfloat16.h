#pragma once

// HIP's older type for the upper half of a float. hip_bf16.h has the newer one.

#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <ostream>

struct hip_bfloat16 {
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __host__ __device__ explicit hip_bfloat16(float value) : data(upperHalf(value, true)) {}
  __host__ __device__ explicit hip_bfloat16(float value, truncate_t) : data(upperHalf(value, false)) {}
  __host__ __device__ hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }

  __host__ __device__ static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  __host__ __device__ static hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }

  __host__ __device__ operator float() const {
    std::uint32_t const bits = std::uint32_t{data} << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof(value));
    return value;
  }

  std::uint16_t data;

private:
  __host__ __device__ static std::uint16_t upperHalf(float value, bool toNearest) {
    std::uint32_t bits = 0;
    memcpy(&bits, &value, sizeof(bits));
    if ((bits << 1) > 0xff000000) {
      return bits >> 16 | 0x40;  // a NaN must keep a bit of its fraction
    }
    return (bits + (toNearest ? 0x7fff + (bits >> 16 & 1) : 0)) >> 16;
  }
};

#define SEPTUM_ARITHMETIC(sign)                                                           \
  __host__ __device__ inline hip_bfloat16 operator sign(hip_bfloat16 a, hip_bfloat16 b) { \
    return hip_bfloat16(float{a} sign float{b});                                          \
  }                                                                                       \
  __host__ __device__ inline hip_bfloat16& operator sign## = (hip_bfloat16 & a, hip_bfloat16 b) { return a = a sign b; }
SEPTUM_ARITHMETIC(+)
SEPTUM_ARITHMETIC(-)
SEPTUM_ARITHMETIC(*)
SEPTUM_ARITHMETIC(/)
#undef SEPTUM_ARITHMETIC

#define SEPTUM_UNARY(sign)                                                                                      \
  __host__ __device__ inline hip_bfloat16 operator sign(hip_bfloat16 a) { return hip_bfloat16(sign float{a}); } \
  __host__ __device__ inline hip_bfloat16& operator sign##sign(hip_bfloat16& a) { return a = float{a} sign 1; } \
  __host__ __device__ inline hip_bfloat16 operator sign##sign(hip_bfloat16& a, int) {                           \
    hip_bfloat16 const old = a;                                                                                 \
    sign##sign a;                                                                                               \
    return old;                                                                                                 \
  }
SEPTUM_UNARY(+)
SEPTUM_UNARY(-)
#undef SEPTUM_UNARY

// Comparisons and output need nothing here: they are those of float.

namespace std {
  __host__ __device__ constexpr bool isinf(hip_bfloat16 a) { return (a.data & 0x7fff) == 0x7f80; }
  __host__ __device__ constexpr bool isnan(hip_bfloat16 a) { return (a.data & 0x7fff) > 0x7f80; }
  __host__ __device__ constexpr bool iszero(hip_bfloat16 a) { return (a.data & 0x7fff) == 0; }
}  // namespace std
