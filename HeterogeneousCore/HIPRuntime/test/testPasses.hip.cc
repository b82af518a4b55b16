// What differs between the host's and the device's pass over a file.

#define CATCH_CONFIG_MAIN
#include "HeterogeneousCore/HIPRuntime/test/Passes.h"
#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;

namespace passes {
#if __HIP_DEVICE_COMPILE__
  constexpr int constantSide = onDevice;
  using Word = short;
  __device__ inline int definedTwice(int /*unused*/) { return onDevice; }
#else
  constexpr int constantSide = onHost;
  using Word = char;
  __host__ __device__ inline int definedTwice(long /*unused*/) { return onHost; }
#endif

  __host__ __device__ constexpr int computedSide() { return constantSide; }

  struct Counter {
    __host__ __device__ void add() {
#ifdef __HIP_DEVICE_COMPILE__
      atomicAdd(&count, 1);
#else
      ++count;
#endif
    }

    int count;
  };

  __host__ __device__ void noteSides(int* sides) {
    constexpr int atCompileTime = computedSide();
    int const all[] = {side(),         sideThroughTemplate<int>(), sideElsewhere(), atCompileTime, sizeof(Word),
                       definedTwice(0)};
    for (int const each : all) {
      *sides++ = each;
    }
  }

  __global__ void noteSidesInKernel(int* sides) {
    __syncthreads();
    noteSides(sides + size_t{6} * threadIdx.x);
  }

  __global__ void count(Counter* counter) { counter->add(); }

  template <class Function>
  __global__ void apply(int* out, Function function) {
    *out = function();
  }

  void launchLambda(int* out) {
    apply<<<1, 1>>>(out, [] __device__() -> int { return constantSide; });
  }

  __global__ void noteFeatures([[maybe_unused]] int* out) {
#if __HIP_ARCH_HAS_DOUBLES__ && __HIP_ARCH_HAS_WARP_SHUFFLE__ && __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__
    *out = 1;
#endif
  }

  __global__ void notePlatform(int* out) {
#ifdef __HIP_PLATFORM_AMD__
    ++*out;
#endif
#ifdef __HIP_PLATFORM_NVIDIA__
    ++*out;
#endif
  }
}  // namespace passes

using namespace passes;

TEST_CASE("kernels take the device's branch and host code the host's, through any function") {
  Buffer<int> const sides(12);
  noteSidesInKernel<<<1, 2>>>(sides);
  CHECK(sides.read() == Ints(12, onDevice));
  Ints ofHost(6);
  noteSides(ofHost.data());
  CHECK(ofHost == Ints(6, onHost));
  CHECK(sideInHostSource() == onHost);
}

TEST_CASE("a lambda that the host makes takes the device's branch in a kernel") {
  Buffer<int> const out(1);
  launchLambda(out);
  CHECK(out.read()[0] == onDevice);
}

TEST_CASE("a counter that is atomic only on the device loses nothing") {
  Buffer<Counter> const counter(1);
  count<<<4096, 256>>>(counter);
  CHECK(counter.read()[0].count == 4096 * 256);
}

TEST_CASE("a kernel sees the features of its device") {
  Buffer<int> const out(1);
  noteFeatures<<<1, 1>>>(out);
  CHECK(out.read()[0] == 1);
}

TEST_CASE("a kernel sees exactly one platform") {
  Buffer<int> const platforms(1);
  notePlatform<<<1, 1>>>(platforms);
  CHECK(platforms.read()[0] == 1);
}
