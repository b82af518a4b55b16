#pragma once

// What throws on the host and stops a kernel.

#include <cstdio>
#include <stdexcept>
#include <type_traits>

#include "HeterogeneousCore/SoA/interface/Common.h"

namespace septum::internal::soa {

  using ::cms::soa::size_type;

  template <class Error, class... Values>
  [[noreturn, gnu::cold]] SOA_HOST_DEVICE void fail([[maybe_unused]] char const* format,
                                                    [[maybe_unused]] Values... values) {
#if defined(__CUDA_ARCH__)
    printf(format, values...);
    __trap();
    __builtin_unreachable();
#elif defined(SEPTUM_DETAIL_GPU_PASS)
    __builtin_trap();  // printing would cost every kernel registers and a buffer
#else
    char message[512];
    std::snprintf(message, sizeof(message), format, values...);
    throw Error(message);
#endif
  }

  /// An index that knows where it was written, since `operator[]` can have no default arguments.
  struct LocatedIndex {
    template <class Number, class = std::enable_if_t<std::is_convertible_v<Number, size_type>>>
    SOA_HOST_DEVICE LocatedIndex(Number index, char const* itsFile = __builtin_FILE(), int itsLine = __builtin_LINE())
        : value(static_cast<size_type>(index)), line(itsLine), file(itsFile) {}

    size_type value;
    int line;
    char const* file;
  };

  template <int checking>
  using Index = std::conditional_t<checking == ::cms::soa::RangeChecking::extended, LocatedIndex, size_type>;

  SOA_HOST_DEVICE SOA_INLINE bool isOutside(size_type index, size_type size) {
    return __builtin_expect(static_cast<std::uint32_t>(index) >= static_cast<std::uint32_t>(size), false);
  }

  template <int checking>
  SOA_HOST_DEVICE SOA_INLINE size_type checked(Index<checking> index, [[maybe_unused]] size_type size) {
    if constexpr (checking == ::cms::soa::RangeChecking::extended) {
      if (isOutside(index.value, size))
        fail<std::out_of_range>("Index %d is out of range for a view of %d rows, at file %s at line %d", index.value,
                                size, index.file, index.line);
      return index.value;
    } else {
      if (checking != ::cms::soa::RangeChecking::disabled && isOutside(index, size))
        fail<std::out_of_range>("Index %d is out of range for a view of %d rows", index, size);
      return index;
    }
  }

}  // namespace septum::internal::soa
