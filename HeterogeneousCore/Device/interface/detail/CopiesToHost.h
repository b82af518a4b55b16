#pragma once

#include <cstddef>
#include <cstdint>

namespace septum::internal::offload {

  /// Of a list that a kernel takes by value.
  inline constexpr unsigned listLength = 12;

  /// Counts the marks that a stream has been given.
  using Ticket = std::uint64_t;

  /// Device memory for pinned memory. Both are aligned to 16 bytes.
  struct CopyToHost {
    void* to;
    void const* from;
    /// If `count` is not null, this many for each of `*count` elements.
    std::size_t bytes;
    unsigned const* count = nullptr;
  };

  struct CopiesToHost {
    CopyToHost items[listLength];
    unsigned size = 0;
  };

}  // namespace septum::internal::offload
