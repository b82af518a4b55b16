#pragma once

#include <string_view>

namespace septum {
  /// The back end whose libraries this process has loaded: "cpu", "cuda" or "rocm".
  std::string_view backendName();

  /// Its label in `options.accelerators`: "cpu", "gpu-nvidia" or "gpu-amd".
  std::string_view acceleratorLabel();
}  // namespace septum
