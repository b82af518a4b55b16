#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace septum::internal::portable {

  template <class T>
  concept Count = std::is_convertible_v<T, long long>;

  /// The size of each block as users give it: integers of any type, with or without braces, or an array.
  template <std::size_t blocks>
  struct Sizes {
    template <Count... Counts>
      requires(sizeof...(Counts) == blocks)
    Sizes(Counts... counts) : values{checked(counts)...} {}

    Sizes(std::array<std::int32_t, blocks> const& counts) : values(counts) {
      for (std::int32_t const count : values)
        checked(count);
    }

    template <class T>
    static std::int32_t checked(T count) {
      auto const wide = static_cast<long long>(count);
      if (wide < 0 || wide > INT32_MAX)
        throw std::runtime_error(
            "A portable collection has from 0 to 2147483647 rows, not " +
            (std::is_unsigned_v<T> ? std::to_string(static_cast<unsigned long long>(wide)) : std::to_string(wide)));
      return static_cast<std::int32_t>(wide);
    }

    std::array<std::int32_t, blocks> values;
  };

}  // namespace septum::internal::portable
