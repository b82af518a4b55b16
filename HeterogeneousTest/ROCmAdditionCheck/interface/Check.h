#pragma once

#include <cstddef>
#include <cstdint>

namespace septum::internal {

  enum class Pointers { host, device };

  // A function that adds two vectors, and where it wants them. One that takes device pointers uses the default stream.
  template <class T>
  struct Addition {
    void (*add)(T const* in1, T const* in2, T* out, std::size_t size);
    Pointers pointers;
  };

  // Has it add standard-normal numbers. Throws cms::Exception("WrongResult") if a sum is missing or further than 1e-6
  // from the host's, or if it writes past the end. For float and double.
  template <class T>
  void check(Addition<T> addition, std::size_t size, std::uint64_t seed);

}  // namespace septum::internal
