#pragma once

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/VectorFamilies.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Qualifiers.h"

// may_alias, since kernels routinely move data of any type as int4 or float4. Not on triples, or any store
// would make a kernel read threadIdx and blockIdx again.
#define SEPTUM_VECTOR_TYPES(name, T)                                                               \
  struct [[gnu::may_alias]] name##1 { T x; };                                                      \
  struct [[gnu::may_alias]] alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                                   \
  struct [[gnu::may_alias]] alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                            \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
SEPTUM_VECTOR_FAMILIES(SEPTUM_VECTOR_TYPES)
#undef SEPTUM_VECTOR_TYPES

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 value) : x(value.x), y(value.y), z(value.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/VectorOperators.h"
