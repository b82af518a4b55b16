#pragma once

#include <type_traits>

#include "HeterogeneousCore/Alpaka/interface/detail/Macros.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"

// Each function gives the old value.
namespace alpaka {

  /// Among whom an operation is atomic: a block's threads, a grid's blocks, or all grids of the device.
  namespace hierarchy {
    struct Threads {};
    struct Blocks {};
    struct Grids {};
  }  // namespace hierarchy

  namespace detail {
    /// The type in which sums wrap around, as a GPU's do.
    template <class T>
    using Wrapping =
        typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;
  }  // namespace detail

#define SEPTUM_ATOMIC(Name, result)                                                                              \
  struct Atomic##Name {                                                                                          \
    template <class T>                                                                                           \
    ALPAKA_FN_HOST_ACC static constexpr T apply([[maybe_unused]] T old, T value) {                               \
      return static_cast<T>(result);                                                                             \
    }                                                                                                            \
  };                                                                                                             \
  ALPAKA_NO_HOST_ACC_WARNING                                                                                     \
  template <concepts::Acc TAcc, class T, class Scope = hierarchy::Grids>                                         \
  ALPAKA_FN_HOST_ACC T atomic##Name(TAcc const&, T* address, std::type_identity_t<T> value, Scope const& = {}) { \
    return TAcc::template atomically<Atomic##Name, Scope>(address, value);                                       \
  }
  SEPTUM_ATOMIC(Add, detail::Wrapping<T>(old) + detail::Wrapping<T>(value))
  SEPTUM_ATOMIC(Sub, detail::Wrapping<T>(old) - detail::Wrapping<T>(value))
  SEPTUM_ATOMIC(Min, value < old ? value : old)
  SEPTUM_ATOMIC(Max, old < value ? value : old)
  SEPTUM_ATOMIC(Exch, value)
  SEPTUM_ATOMIC(Inc, old >= value ? 0 : old + 1)
  SEPTUM_ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
  SEPTUM_ATOMIC(And, (old & value))
  SEPTUM_ATOMIC(Or, old | value)
  SEPTUM_ATOMIC(Xor, old ^ value)
#undef SEPTUM_ATOMIC

  /// Compares bits, also of floating-point numbers.
  ALPAKA_NO_HOST_ACC_WARNING
  template <concepts::Acc TAcc, class T, class Scope = hierarchy::Grids>
  ALPAKA_FN_HOST_ACC T atomicCas(
      TAcc const&, T* address, std::type_identity_t<T> compare, std::type_identity_t<T> value, Scope const& = {}) {
    return TAcc::template compareAndSwap<Scope>(address, compare, value);
  }

}  // namespace alpaka
