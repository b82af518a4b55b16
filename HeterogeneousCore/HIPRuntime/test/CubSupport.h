#pragma once

#include <hipcub/hipcub.hpp>

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

// Asks for the storage's size, and calls again with it.
#define RUN_CUB(function, ...)                                         \
  do {                                                                 \
    size_t bytes = 0;                                                  \
    REQUIRE_HIP(hipcub::function(nullptr, bytes, __VA_ARGS__));        \
    Buffer<char> const storage(bytes);                                 \
    REQUIRE_HIP(hipcub::function(storage.data(), bytes, __VA_ARGS__)); \
    REQUIRE_HIP(hipDeviceSynchronize());                               \
  } while (false)

namespace hiptest {
  inline Ints firstOf(Buffer<int> const& values, Buffer<int> const& count) {
    Ints result = values.read();
    result.resize(count.read()[0]);
    return result;
  }

  struct IsOdd {
    __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
  };
  struct Square {
    __host__ __device__ int operator()(int value) const { return value * value; }
  };
  struct Greater {
    __host__ __device__ bool operator()(int a, int b) const { return a > b; }
  };
}  // namespace hiptest
