#include "Outside/Shared/interface/Shared.h"

#include <atomic>

#include "HeterogeneousTest/ROCmDevice/interface/DeviceAddition.h"

namespace outside {

  int timesConstructed = 0;

  namespace {
    [[maybe_unused]] int const construction = ++timesConstructed;
    std::atomic<float*> kept = nullptr;
  }  // namespace

  int countCall() {
    static std::atomic<int> calls = 0;
    return ++calls;
  }

  float* exchangeMemory(float* deviceMemory) { return kept.exchange(deviceMemory); }

  __device__ void doubleAll(float const* in, float* out, std::size_t size) {
    cms::rocmtest::add_vectors_f(in, in, out, size);
  }

  __global__ void doubleKernel(float const* in, float* out, std::size_t size) { doubleAll(in, out, size); }

}  // namespace outside
