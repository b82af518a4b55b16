#pragma once

// Integer intrinsics, and reinterpretations of bits.

#include <bit>

inline unsigned __popc(unsigned x) { return std::popcount(x); }
inline unsigned __popcll(unsigned long long x) { return std::popcount(x); }
inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
inline unsigned __ffs(int x) { return __builtin_ffs(x); }
inline unsigned __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
  return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

namespace septum::internal {
  inline unsigned long long joinWords(unsigned high, unsigned low) {
    return static_cast<unsigned long long>(high) << 32 | low;
  }
  inline long long lowSigned24(int x) { return x << 8 >> 8; }
}  // namespace septum::internal

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    result |= (septum::internal::joinWords(y, x) >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  }
  return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return septum::internal::joinWords(high, low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return septum::internal::joinWords(high, low) >> (shift & 31);
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

inline int __mul24(int x, int y) {
  return static_cast<int>(septum::internal::lowSigned24(x) * septum::internal::lowSigned24(y));
}
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return static_cast<int>(static_cast<long long>(x) * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned long long>(x) * y >> 32; }
inline long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(static_cast<__int128>(x) * y >> 64);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned __int128>(x) * y >> 64;
}
inline int __hadd(int x, int y) { return static_cast<int>((0LL + x + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((1LL + x + y) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (0ULL + x + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (1ULL + x + y) >> 1; }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + (x < y ? 0U + y - x : 0U + x - y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x < y ? y - x : x - y); }

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(septum::internal::joinWords(high, low));
}

template <class T>
T __ldg(T const* address) {
  return *address;
}

inline long long clock64() { return static_cast<long long>(__builtin_ia32_rdtsc()); }
inline long long wall_clock64() { return clock64(); }
