#pragma once

#include <hip/hip_runtime.h>

#include <cmath>

using hipFloatComplex = float2;
using hipDoubleComplex = double2;
using hipComplex = hipFloatComplex;

#define SEPTUM_COMPLEX_FUNCTIONS(Complex, Real, f)                                                           \
  __host__ __device__ inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; } \
  __host__ __device__ inline Real hipCreal##f(Complex z) { return z.x; }                                     \
  __host__ __device__ inline Real hipCimag##f(Complex z) { return z.y; }                                     \
  __host__ __device__ inline Real hipCsqabs##f(Complex z) { return z.x * z.x + z.y * z.y; }                  \
  __host__ __device__ inline Real hipCabs##f(Complex z) { return ::hypot##f(z.x, z.y); }                     \
  __host__ __device__ inline Complex hipConj##f(Complex z) { return {z.x, -z.y}; }                           \
  __host__ __device__ inline Complex hipCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }     \
  __host__ __device__ inline Complex hipCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }     \
  __host__ __device__ inline Complex hipCmul##f(Complex a, Complex b) {                                      \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                   \
  }                                                                                                          \
  __host__ __device__ inline Complex hipCfma##f(Complex a, Complex b, Complex c) {                           \
    return hipCadd##f(hipCmul##f(a, b), c);                                                                  \
  }                                                                                                          \
  __host__ __device__ inline Complex hipCdiv##f(Complex a, Complex b) {                                      \
    Complex const scaled = hipCmul##f(a, hipConj##f(b));                                                     \
    return {scaled.x / hipCsqabs##f(b), scaled.y / hipCsqabs##f(b)};                                         \
  }
SEPTUM_COMPLEX_FUNCTIONS(hipFloatComplex, float, f)
SEPTUM_COMPLEX_FUNCTIONS(hipDoubleComplex, double, )
#undef SEPTUM_COMPLEX_FUNCTIONS

__host__ __device__ inline hipComplex make_hipComplex(float real, float imaginary) { return {real, imaginary}; }
__host__ __device__ inline hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) { return {z.x, z.y}; }
__host__ __device__ inline hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}
