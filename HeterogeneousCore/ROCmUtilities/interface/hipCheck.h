#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <hip/hip_runtime.h>

namespace cms::rocm {

  // Throws std::runtime_error, whatever its name says.
  [[noreturn]] inline void abortOnError(char const* file,
                                        int line,
                                        char const* call,
                                        char const* errorName,
                                        char const* errorText,
                                        std::string_view description = {}) {
    std::string message = std::string(file) + ':' + std::to_string(line) + ": " + call + " failed with " + errorName;
    message.append(" (").append(errorText).append(")");
    if (!description.empty()) {
      message.append(": ").append(description);
    }
    throw std::runtime_error(message);
  }

  inline bool hipCheck_(
      char const* file, int line, char const* call, hipError_t result, std::string_view description = {}) {
    if (result != hipSuccess) {
      abortOnError(file, line, call, hipGetErrorName(result), hipGetErrorString(result), description);
    }
    return true;
  }

}  // namespace cms::rocm

// hipCheck(call[, description]) is true if the call returns hipSuccess, and throws otherwise.
#define hipCheck(call, ...) (::cms::rocm::hipCheck_(__FILE__, __LINE__, #call, (call)__VA_OPT__(, ) __VA_ARGS__))
#define HIP_CHECK(call, ...) (::cms::rocm::hipCheck_(__FILE__, __LINE__, #call, (call)__VA_OPT__(, ) __VA_ARGS__))
