#include "HeterogeneousTest/KernelBenchmark/src/AddElement.h"

namespace septum::internal {
  __device__ void addElementInLibrary(float const* __restrict__ in1,
                                      float const* __restrict__ in2,
                                      float* __restrict__ out,
                                      std::size_t size) {
    addElement(in1, in2, out, size);
  }
}  // namespace septum::internal
