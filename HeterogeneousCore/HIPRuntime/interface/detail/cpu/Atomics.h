#pragma once

#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Synchronization.h"

namespace septum::internal {
  template <class T>
  concept AtomicValue = std::is_arithmetic_v<T> && !std::is_const_v<T>;

  template <class T>
  inline constexpr bool isAtomicNumber =
      (sizeof(T) == 4 || sizeof(T) == 8) && (!std::is_signed_v<T> || std::is_floating_point_v<T> || sizeof(T) == 4);

  /// An operation that changes nothing may be one turn of a spin.
  template <class T>
  T polled(T old, bool isUnchanged) {
    if (isUnchanged) {
      pollMemory();
    }
    return old;
  }

  template <class T, class Update>
  T updateAtomically(T* address, Update update) {
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    T value = update(old);
    while (!__atomic_compare_exchange(address, &old, &value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
      value = update(old);
    }
    return polled(old, value == old);
  }

  template <class T>
  T addAtomically(T* address, T value) {
    if constexpr (std::is_integral_v<T>) {
      return polled(__atomic_fetch_add(address, value, __ATOMIC_SEQ_CST), value == 0);
    } else {
      return updateAtomically(address, [value](T old) { return old + value; });
    }
  }

  template <class T>
  T compareAndSwap(T* address, T expected, T value) {
    bool const swapped =
        __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return polled(expected, !swapped || expected == value);
  }
}  // namespace septum::internal

// Declares a function for the types that HIP 7 takes, and with a warning for the others.
#define SEPTUM_ATOMIC_IN_SCOPE(isAccepted, types, ...)     \
  template <septum::internal::AtomicValue T>               \
    requires(isAccepted)                                   \
  T __VA_ARGS__ template <septum::internal::AtomicValue T> \
    requires(!(isAccepted))                                \
  [[deprecated("HIP 7 has this only for " types)]] T __VA_ARGS__
#define SEPTUM_ATOMIC_FOR(isAccepted, types, name, ...)       \
  SEPTUM_ATOMIC_IN_SCOPE(isAccepted, types, name __VA_ARGS__) \
  SEPTUM_ATOMIC_IN_SCOPE(isAccepted, types, name##_system __VA_ARGS__)
#define SEPTUM_OPERANDS (T * address, std::type_identity_t<T> value)
#define SEPTUM_UPDATE(result)                                                                                    \
  {                                                                                                              \
    return septum::internal::updateAtomically(address, [value]([[maybe_unused]] T old) -> T { return result; }); \
  }

#define SEPTUM_ATOMIC(name, ...)                                                                                       \
  SEPTUM_ATOMIC_FOR(septum::internal::isAtomicNumber<T>, "int, unsigned integers of 32 and 64 bits, float and double", \
                    name, __VA_ARGS__)
SEPTUM_ATOMIC(atomicAdd, SEPTUM_OPERANDS { return septum::internal::addAtomically<T>(address, value); })
SEPTUM_ATOMIC(atomicSub, SEPTUM_OPERANDS { return septum::internal::addAtomically<T>(address, -value); })
SEPTUM_ATOMIC(atomicExch, SEPTUM_OPERANDS SEPTUM_UPDATE(value))
#undef SEPTUM_ATOMIC

#define SEPTUM_ATOMIC(name, builtin, sign)                                                                        \
  SEPTUM_ATOMIC_FOR(                                                                                              \
      septum::internal::isAtomicNumber<T>, "int and unsigned integers of 32 and 64 bits", name, SEPTUM_OPERANDS { \
        T const old = builtin(address, value, __ATOMIC_SEQ_CST);                                                  \
        return septum::internal::polled(old, (old sign value) == old);                                            \
      })
SEPTUM_ATOMIC(atomicAnd, __atomic_fetch_and, &)
SEPTUM_ATOMIC(atomicOr, __atomic_fetch_or, |)
SEPTUM_ATOMIC(atomicXor, __atomic_fetch_xor, ^)
#undef SEPTUM_ATOMIC

#define SEPTUM_ATOMIC(name, result)                                                                          \
  SEPTUM_ATOMIC_FOR((septum::internal::isAtomicNumber<T> || std::is_same_v<std::remove_cv_t<T>, long long>), \
                    "int, long long, unsigned integers of 32 and 64 bits, float and double", name,           \
                    SEPTUM_OPERANDS SEPTUM_UPDATE(result))
SEPTUM_ATOMIC(atomicMin, value < old ? value : old)
SEPTUM_ATOMIC(atomicMax, old < value ? value : old)
#undef SEPTUM_ATOMIC

#define SEPTUM_ATOMIC(name, result)                                                    \
  SEPTUM_ATOMIC_FOR((std::is_same_v<std::remove_cv_t<T>, unsigned>), "unsigned", name, \
                    SEPTUM_OPERANDS SEPTUM_UPDATE(result))
SEPTUM_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
SEPTUM_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef SEPTUM_ATOMIC

SEPTUM_ATOMIC_FOR((septum::internal::isAtomicNumber<T> || std::is_same_v<std::remove_cv_t<T>, unsigned short>),
                  "int, unsigned integers of 16 to 64 bits, float and double",
                  atomicCAS,
                  (T * address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
                    return septum::internal::compareAndSwap(address, expected, value);
                  })

#undef SEPTUM_UPDATE
#undef SEPTUM_OPERANDS
#undef SEPTUM_ATOMIC_FOR
#undef SEPTUM_ATOMIC_IN_SCOPE
