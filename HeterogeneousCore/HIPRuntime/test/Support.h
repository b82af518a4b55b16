#pragma once

#include <hip/hip_runtime.h>

#include <catch2/catch_all.hpp>
#include <string>
#include <vector>

// By name, for a readable failure; and the last error is cleared for the next check.
#define CHECK_RESULT(call, expected) ::hiptest::checkResult((call), (expected), #call, __LINE__)
#define REQUIRE_HIP(call) ::hiptest::checkResult((call), hipSuccess, #call, __LINE__)

// In a kernel: keeps the line of a check that fails.
#define EXPECT(...)                       \
  do {                                    \
    if (!(__VA_ARGS__))                   \
      atomicCAS(failedLine, 0, __LINE__); \
  } while (false)

namespace hiptest {
  inline void checkResult(hipError_t result, hipError_t expected, char const* call, int line) {
    INFO("line " << line << ": " << call);
    static_cast<void>(hipGetLastError());
    REQUIRE(std::string(hipGetErrorName(result)) == hipGetErrorName(expected));
  }

  inline hipDeviceProp_t device() {
    hipDeviceProp_t properties{};
    REQUIRE(hipGetDeviceProperties(&properties, 0) == hipSuccess);
    return properties;
  }

  /// Device memory that starts as zeros, or as a copy.
  template <class T>
  class Buffer {
  public:
    explicit Buffer(std::vector<T> const& values) : size_(values.size()) {
      REQUIRE_HIP(hipMalloc(&data_, bytes()));
      REQUIRE_HIP(hipMemcpy(data_, values.data(), bytes(), hipMemcpyHostToDevice));
    }
    explicit Buffer(size_t size) : Buffer(std::vector<T>(size)) {}
    Buffer(Buffer const&) = delete;
    Buffer& operator=(Buffer const&) = delete;
    ~Buffer() { static_cast<void>(hipFree(data_)); }

    T* data() const { return data_; }
    operator T*() const { return data_; }
    size_t bytes() const { return size_ * sizeof(T); }

    /// Also checks the launches before it.
    std::vector<T> read() const {
      REQUIRE_HIP(hipGetLastError());
      std::vector<T> values(size_);
      REQUIRE_HIP(hipMemcpy(values.data(), data_, bytes(), hipMemcpyDeviceToHost));
      return values;
    }

  private:
    T* data_ = nullptr;
    size_t size_;
  };

#ifdef __HIPCC__
  inline int failedLineOf(void (*kernel)(int*), dim3 grid, dim3 block) {
    Buffer<int> const line(1);
    kernel<<<grid, block>>>(line);
    return line.read()[0];
  }
#endif

  using Ints = std::vector<int>;

  template <class Function>
  Ints tabulate(int size, Function function) {
    Ints values(size);
    for (int i = 0; i < size; ++i) {
      values[i] = function(i);
    }
    return values;
  }
}  // namespace hiptest
