#pragma once

#include <type_traits>

namespace septum::internal {
  template <class T>
  concept AtomicValue = std::is_arithmetic_v<T> && !std::is_const_v<T>;

  template <class T, class Update>
  T updateAtomically(T* address, Update update) {
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    T value = update(old);
    while (!__atomic_compare_exchange(address, &old, &value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
      value = update(old);
    }
    return old;
  }

  template <class T>
  T addAtomically(T* address, T value) {
    if constexpr (std::is_integral_v<T>) {
      return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);
    } else {
      return updateAtomically(address, [value](T old) { return old + value; });
    }
  }

  template <class T>
  T compareAndSwap(T* address, T expected, T value) {
    __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return expected;
  }
}  // namespace septum::internal

#define SEPTUM_ATOMIC_IN_SCOPE(name, ...)             \
  template <septum::internal::AtomicValue T>          \
  T name(T* address, std::type_identity_t<T> value) { \
    return __VA_ARGS__;                               \
  }
#define SEPTUM_ATOMIC(name, ...)            \
  SEPTUM_ATOMIC_IN_SCOPE(name, __VA_ARGS__) \
  SEPTUM_ATOMIC_IN_SCOPE(name##_system, __VA_ARGS__)
#define SEPTUM_ATOMIC_UPDATE(name, result) \
  SEPTUM_ATOMIC(name,                      \
                septum::internal::updateAtomically(address, [value]([[maybe_unused]] T old) -> T { return result; }))

SEPTUM_ATOMIC(atomicAdd, septum::internal::addAtomically<T>(address, value))
SEPTUM_ATOMIC(atomicSub, septum::internal::addAtomically<T>(address, -value))
SEPTUM_ATOMIC(atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_SEQ_CST))
SEPTUM_ATOMIC(atomicOr, __atomic_fetch_or(address, value, __ATOMIC_SEQ_CST))
SEPTUM_ATOMIC(atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_SEQ_CST))
SEPTUM_ATOMIC_UPDATE(atomicExch, value)
SEPTUM_ATOMIC_UPDATE(atomicMin, value < old ? value : old)
SEPTUM_ATOMIC_UPDATE(atomicMax, old < value ? value : old)
SEPTUM_ATOMIC_UPDATE(atomicInc, old >= value ? 0 : old + 1)
SEPTUM_ATOMIC_UPDATE(atomicDec, old == 0 || old > value ? value : old - 1)

#undef SEPTUM_ATOMIC_UPDATE
#undef SEPTUM_ATOMIC
#undef SEPTUM_ATOMIC_IN_SCOPE

template <septum::internal::AtomicValue T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return septum::internal::compareAndSwap(address, expected, value);
}
template <septum::internal::AtomicValue T>
T atomicCAS_system(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return septum::internal::compareAndSwap(address, expected, value);
}
