// Numbers of 16 bits, complex numbers and the rarer functions.

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
#if __has_include(<hip/hip_bf16.h>)
#include <hip/hip_bf16.h>
#endif

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;

namespace numbers {
  __device__ bool isNear(double value, double expected, double tolerance = 1e-14) {
    return fabs(value - expected) <= tolerance * fabs(expected);
  }

  /// Each thread takes one finite number, and the floats between it and the next.
  __global__ void roundToHalves(int* failedLine) {
    unsigned short const bits = blockIdx.x * blockDim.x + threadIdx.x;
    int const exponent = bits >> 10, fraction = bits & 1023;
    float const spacing = ldexpf(1, max(exponent, 1) - 25);
    float const value = static_cast<float>(exponent == 0 ? fraction : 1024 + fraction) * spacing;
    EXPECT(__half2float(__ushort_as_half(bits)) == value && __half_as_ushort(__float2half(-value)) == (bits | 0x8000));
    EXPECT(__half_as_ushort(__float2half(value + spacing / 2)) == bits + (bits & 1));
    EXPECT(__half_as_ushort(__float2half(value + spacing * 0.499F)) == bits);
    EXPECT(__half_as_ushort(__float2half(value + spacing * 0.501F)) == bits + 1);
    EXPECT(__half_as_ushort(__float2half_rz(value + spacing * 0.9F)) == bits);
    EXPECT(__half_as_ushort(__float2half_ru(value + spacing * 0.1F)) == bits + 1);
    EXPECT(__half_as_ushort(__float2half_rd(-value - spacing * 0.1F)) == 0x8001 + bits);
  }

  __global__ void halves(int* failedLine) {
    half const one = static_cast<float>(blockDim.x) / 32, three = 3.0F, infinity = 1e6F, nan = infinity - infinity;
    EXPECT(float(one / three) == 0.333251953125F && float(__hadd(one, three)) == 4 && float(-three * three) == -9);
    EXPECT(__hisinf(infinity) && __hisnan(nan) && __hlt(one, three) && !__hge(nan, one) && three >= one);
    EXPECT(float(__hadd_sat(one, one)) == 1 && float(hsqrt(three + one)) == 2 && float(hfloor(one / three)) == 0);
    EXPECT(__half2int_rn(half(2.5F) * one) == 2 && __half2int_rd(-one / three) == -1 &&
           float(__int2half_ru(2049)) == 2050);
    // Exactly between two numbers, but for the addend.
    EXPECT(float(__hfma(three, half(683.0F), __ushort_as_half(1))) == 2050);
    half2 const pair = __hfma2(__floats2half2_rn(1, 2), __half2half2(three), __halves2half2(one, one));
    EXPECT(__low2float(pair) == 4 && __half22float2(__lowhigh2highlow(pair + pair)).x == 14);
    EXPECT(__hbgt2(pair, __half2half2(three)) && __high2float(__heq2(pair, __high2half2(pair))) == 1);
#if HIP_VERSION >= 70000000
    EXPECT(float(__hmax(nan, three)) == 3 && __hisnan(__hmin_nan(one, nan)) && float(HIPRT_MAX_NORMAL_FP16) == 65504);
    EXPECT(float(__shfl_xor(half(1.0F * threadIdx.x), 1)) == (threadIdx.x ^ 1));
    __shared__ half total;
    total = 0.0F;
    __syncthreads();
    unsafeAtomicAdd(&total, one);
    __syncthreads();
    EXPECT(float(total) == 32);
#endif
  }

  __global__ void brainFloats(int* failedLine) {
    float const one = blockDim.x;
    hip_bfloat16 old(259 * one);
    EXPECT(old == hip_bfloat16(260.0F) && float(hip_bfloat16(259 * one, hip_bfloat16::truncate)) == 258);
    EXPECT(float(old += hip_bfloat16(one)) == 260 && float(-old * old) == -67584 &&
           std::isnan(hip_bfloat16(HIP_NAN_F)));
#if __has_include(<hip/hip_bf16.h>)
    __hip_bfloat16 const value = __float2bfloat16(257 * one), tiny = __float2bfloat16(0x1p-133F * one);
    EXPECT(__bfloat162float(value) == 256 && __bfloat16_as_ushort(tiny) == 1 && __hgt(value, tiny));
    EXPECT(__hisinf(__float2bfloat16(HIP_MAX_NORMAL_F * one)) && __bfloat162float(hsqrt(value) + value) == 272);
    __hip_bfloat162 const pair = __float22bfloat162_rn(make_float2(one, 3));
    EXPECT(__bfloat1622float2(__hfma2(pair, pair, pair)).y == 12 && __low2float(__hneg2(pair)) == -1);
#endif
  }

  __global__ void complexNumbers(int* failedLine) {
    hipDoubleComplex const a = make_hipDoubleComplex(3.0 * blockDim.x, 4), b = make_hipDoubleComplex(1, -2);
    hipDoubleComplex const product = hipCmul(a, b), quotient = hipCdiv(product, b);
    EXPECT(hipCreal(product) == 11 && hipCimag(product) == -2 && isNear(quotient.x, 3) && isNear(quotient.y, 4));
    hipComplex const c = hipComplexDoubleToFloat(a);
    EXPECT(isNear(hipCabsf(c), 5, 1e-6) && hipCrealf(hipCfmaf(c, hipConjf(c), c)) == 28 && hipCsubf(c, c).y == 0);
    EXPECT(HIP_PI == M_PI && HIP_LN2_F == float(M_LN2) && isinf(HIP_INF_F) &&
           isNear(sin(HIP_PI_HI * a.x / 3), HIP_PI_LO));
  }

  __global__ void specialFunctions(int* failedLine) {
    double const x = (threadIdx.x + 1) / 10.0;
    EXPECT(isNear(erfcinv(erfc(x)), x) && isNear(erfcinv(erfc(-x / 20)), -x / 20, 1e-13));
    EXPECT(isNear(erfinv(erf(-x / 20)), -x / 20) && isNear(normcdfinv(normcdf(-x)), -x, 1e-13));
    EXPECT(isNear(erfcx(x), exp(x * x) * erfc(x), 1e-12) && isNear(erfinvf(erff(x / 20)), x / 20, 1e-5));
    double const one = gridDim.x;
    EXPECT(isinf(erfinv(one)) && isnan(erfinv(2 * one)) && erfcinv(2 * one) < 0 && erfcinv(one) == 0);
    EXPECT(isNear(erfcx(1e9 * one), M_2_SQRTPI / 2e9) && isNear(erfcinv(1e-300 * one), 26.2094699605161, 1e-13));
    EXPECT(isNear(cyl_bessel_i0(one), 1.2660658777520084) && isNear(cyl_bessel_i1(-one), -0.5651591039924851));
#if HIP_VERSION >= 60000000
    double const sides[] = {2 * one, 3, 6};
    EXPECT(isNear(norm(3, sides), 7) && isNear(rnorm(3, sides), 1.0 / 7));
#endif
  }

  __global__ void directedRounding(int* failedLine) {
    int const one = blockDim.x;
    EXPECT(__double2float_rd(0.1 * one) < 0.1 && __double2float_ru(0.1 * one) > 0.1);
    EXPECT(__int2float_rz(-16777219 * one) == -16777218 && __ull2double_ru((1ULL << 63) + one) == 0x1p63 + 2048);
#ifndef SEPTUM_BACKEND_ROCM  // AMD's headers have these only on request
    EXPECT(__fadd_ru(1, 1e-20F) == 1 + 0x1p-23F && __fadd_rd(1, 1e-20F) == 1 && __dsub_rz(one, 1e-20) == 1 - 0x1p-53);
    EXPECT(__fdiv_ru(1, 3) - __frcp_rd(3) == 0x1p-25F && __dsqrt_ru(2) - __dsqrt_rd(2) == 0x1p-52);
    EXPECT(__fmaf_rd(-1e-20F, 1e-20F, 1) < 1 && __dmul_ru(0.1, 0.1) > __dmul_rd(0.1, 0.1));
#endif
    EXPECT(one + 1e-20 == 1 && one - 1e-20 == 1);
  }
}  // namespace numbers

using namespace numbers;

TEST_CASE("every half is converted exactly, and floats round to it in each direction") {
  CHECK(failedLineOf(roundToHalves, 31, 1024) == 0);
}
TEST_CASE("halves and their pairs have their arithmetic") { CHECK(failedLineOf(halves, 1, 32) == 0); }
TEST_CASE("both types of bfloat16 round to even") { CHECK(failedLineOf(brainFloats, 1, 1) == 0); }
TEST_CASE("complex numbers and constants have HIP's values") { CHECK(failedLineOf(complexNumbers, 1, 1) == 0); }
TEST_CASE("special functions invert their counterparts") { CHECK(failedLineOf(specialFunctions, 1, 256) == 0); }
TEST_CASE("an operation rounds as its name says, and no other") { CHECK(failedLineOf(directedRounding, 1, 1) == 0); }

#if HIP_VERSION >= 70000000
namespace numbers {
  __global__ void reductions([[maybe_unused]] int* failedLine) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
    int const lane = threadIdx.x;
    if (lane % 2 != 0) {
      EXPECT(__reduce_add_sync(0xaaULL, lane) == 16 && __reduce_min_sync(0xaaULL, -lane) == -7);
      EXPECT(__reduce_max_sync(0xaaULL, threadIdx.x) == 7 && __reduce_and_sync(0xaaULL, threadIdx.x) == 1);
      EXPECT(__reduce_or_sync(0xaaULL, 1U << lane) == 0xaa && __reduce_xor_sync(0xaaULL, threadIdx.x) == 0);
    }
#endif
  }
}  // namespace numbers

TEST_CASE("the lanes of a mask are reduced") { CHECK(failedLineOf(reductions, 1, 8) == 0); }
#endif
