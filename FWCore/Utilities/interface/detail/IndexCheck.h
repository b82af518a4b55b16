#pragma once

#include <cstddef>

// What the checking mode does about an index that is out of range.
namespace septum::internal {

  /// Whether SEPTUM_CPU_CHECK is 1. A constant, so that the compiler can take its test out of loops.
  extern bool const checksIndices;

  /// Says who has launched the kernel that this thread is running. Null outside kernels, and without the checking mode.
  extern __thread char const* currentKernelOwner;

  /// `item` is "Row" or the like, and `table` is null for a call's events and rows. Throws; in a kernel, it ends the
  /// process.
  [[noreturn, gnu::cold]] void refuseIndex(char const* item, std::size_t index, char const* table, std::size_t size);

}  // namespace septum::internal
