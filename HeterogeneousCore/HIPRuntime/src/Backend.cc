#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"

#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"

namespace septum {
#if defined(SEPTUM_BACKEND_ROCM)
  std::string_view backendName() { return "rocm"; }
  std::string_view acceleratorLabel() { return "gpu-amd"; }
#elif defined(SEPTUM_BACKEND_CUDA)
  std::string_view backendName() { return "cuda"; }
  std::string_view acceleratorLabel() { return "gpu-nvidia"; }
#else
  std::string_view backendName() { return "cpu"; }
  std::string_view acceleratorLabel() { return "cpu"; }
#endif

#ifndef SEPTUM_BACKEND_CPU
  bool internal::isChecking() { return false; }
  void internal::promiseToWait(bool /*promised*/) {}
#endif
}  // namespace septum
