#pragma once

// HIP's element-wise operators on float4 and its kin, for cpu and cuda. Included after the types themselves.

#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/VectorFamilies.h"

namespace septum::internal {
  template <class T>
  inline constexpr int vectorSize = 0;

#define SEPTUM_VECTOR_SIZES(name, Element)      \
  template <>                                   \
  inline constexpr int vectorSize<name##1> = 1; \
  template <>                                   \
  inline constexpr int vectorSize<name##2> = 2; \
  template <>                                   \
  inline constexpr int vectorSize<name##3> = 3; \
  template <>                                   \
  inline constexpr int vectorSize<name##4> = 4;
  SEPTUM_VECTOR_FAMILIES(SEPTUM_VECTOR_SIZES)
#undef SEPTUM_VECTOR_SIZES

  template <class T>
  concept Vector = vectorSize<T> > 0;

  template <class T, class V>
  concept OperandOf = std::is_same_v<T, V> || std::is_arithmetic_v<T>;

  template <class V, class T>
  __host__ __device__ constexpr V broadcast(T const& value) {
    if constexpr (Vector<T>) {
      return value;
    } else {
      V result{};
      result.x = static_cast<decltype(result.x)>(value);
      if constexpr (vectorSize<V> > 1)
        result.y = result.x;
      if constexpr (vectorSize<V> > 2)
        result.z = result.x;
      if constexpr (vectorSize<V> > 3)
        result.w = result.x;
      return result;
    }
  }
}  // namespace septum::internal

#define SEPTUM_VECTOR_OPERATOR(op, assign)                                      \
  template <septum::internal::Vector V, septum::internal::OperandOf<V> T>       \
  __host__ __device__ constexpr V& operator assign(V& left, T const& operand) { \
    V const right = septum::internal::broadcast<V>(operand);                    \
    left.x assign right.x;                                                      \
    if constexpr (septum::internal::vectorSize<V> > 1)                          \
      left.y assign right.y;                                                    \
    if constexpr (septum::internal::vectorSize<V> > 2)                          \
      left.z assign right.z;                                                    \
    if constexpr (septum::internal::vectorSize<V> > 3)                          \
      left.w assign right.w;                                                    \
    return left;                                                                \
  }                                                                             \
  template <septum::internal::Vector V, septum::internal::OperandOf<V> T>       \
  __host__ __device__ constexpr V operator op(V left, T const& right) {         \
    return ::operator assign<V, T>(left, right);                                \
  }                                                                             \
  template <class T, septum::internal::Vector V>                                \
    requires std::is_arithmetic_v<T>                                            \
  __host__ __device__ constexpr V operator op(T left, V const& right) {         \
    V result = septum::internal::broadcast<V>(left);                            \
    return ::operator assign<V, V>(result, right);                              \
  }
SEPTUM_VECTOR_OPERATOR(+, +=)
SEPTUM_VECTOR_OPERATOR(-, -=)
SEPTUM_VECTOR_OPERATOR(*, *=)
SEPTUM_VECTOR_OPERATOR(/, /=)
SEPTUM_VECTOR_OPERATOR(%, %=)
SEPTUM_VECTOR_OPERATOR(&, &=)
SEPTUM_VECTOR_OPERATOR(|, |=)
SEPTUM_VECTOR_OPERATOR(^, ^=)
SEPTUM_VECTOR_OPERATOR(<<, <<=)
SEPTUM_VECTOR_OPERATOR(>>, >>=)
#undef SEPTUM_VECTOR_OPERATOR

#define SEPTUM_VECTOR_STEP(op, assign)                         \
  template <septum::internal::Vector V>                        \
  __host__ __device__ constexpr V& operator op(V& value) {     \
    return value assign 1;                                     \
  }                                                            \
  template <septum::internal::Vector V>                        \
  __host__ __device__ constexpr V operator op(V& value, int) { \
    V const before = value;                                    \
    op value;                                                  \
    return before;                                             \
  }
SEPTUM_VECTOR_STEP(++, +=)
SEPTUM_VECTOR_STEP(--, -=)
#undef SEPTUM_VECTOR_STEP

template <septum::internal::Vector V>
__host__ __device__ constexpr V operator-(V value) {
  return value *= -1;
}

template <septum::internal::Vector V>
__host__ __device__ constexpr V operator~(V value) {
  return value ^= -1;
}

template <septum::internal::Vector V>
__host__ __device__ constexpr bool operator==(V const& left, V const& right) {
  bool equal = left.x == right.x;
  if constexpr (septum::internal::vectorSize<V> > 1)
    equal = equal && left.y == right.y;
  if constexpr (septum::internal::vectorSize<V> > 2)
    equal = equal && left.z == right.z;
  if constexpr (septum::internal::vectorSize<V> > 3)
    equal = equal && left.w == right.w;
  return equal;
}
