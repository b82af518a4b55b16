#pragma once

#include <algorithm>
#include <cstddef>

#include "FWCore/Columns/interface/Buffer.h"

namespace septum::internal {

  template <std::size_t Size>
  SEPTUM_WIDE_VECTORS static void reverseEach(std::byte const* __restrict from,
                                              std::size_t count,
                                              std::byte* __restrict to) {
    for (std::size_t i = 0; i != count; ++i)
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte != Size; ++byte)
        to[i * Size + byte] = from[i * Size + Size - 1 - byte];
  }

  /// Copies `count` numbers of `size` bytes, from big-endian to this machine's order or back.
  static inline void copySwapped(std::byte const* from, std::size_t size, std::size_t count, void* to) {
    auto* const bytes = static_cast<std::byte*>(to);
    if (size == 1)
      std::copy_n(from, count, bytes);
    else if (size == 2)
      reverseEach<2>(from, count, bytes);
    else if (size == 4)
      reverseEach<4>(from, count, bytes);
    else
      reverseEach<8>(from, count, bytes);
  }

}  // namespace septum::internal
