#include <hip/hip_cooperative_groups.h>

#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;
namespace cg = cooperative_groups;

#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

namespace launches {
  struct Pair {
    int first;
    double second;
  };

  __device__ int blockValues[10];

  __global__ void nothing() {}
  __global__ void store(int* out, int value = 7) { *out = value; }
  __global__ void overloaded(int* out, int) { *out = 1; }
  __global__ void overloaded(int* out, float) { *out = 2; }
  static __global__ void __launch_bounds__(64) converting(int* out, Pair pair, int const* none) {
    *out = none == nullptr ? pair.first + static_cast<int>(pair.second) : -1;
  }

  template <int base, class... Values>
  __global__ void variadic(int* __restrict__ const out, Values... values) {
    *out = (base + ... + values);
  }

  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  __global__ void special(T* out) {
    *out = 1;
  }
  template <>
  __global__ void special<int>(int* out) {
    *out = 9;
  }

  template <class Function>
  __global__ void apply(int* __restrict__ out, Function function) {
    *out = function();
  }

  void launchLambda(int* out, int value) {
    apply<<<1, 1>>>(out, [value] __device__() { return value; });
  }

  __global__ void countThreads(int* count) { atomicAdd(count, 1); }

  __global__ void fillThenOverwrite(int* out) {
    cg::grid_group const grid = cg::this_grid();
    out[grid.size() - 1 - grid.thread_rank()] = 1;
    grid.sync();
    if (grid.thread_rank() == 0) {
      out[0] = 2;
    }
  }

  __global__ void sumOverBlocks(int* out) {
    blockValues[blockIdx.x] = 10 * (blockIdx.x + 1);
    cg::this_grid().sync();
    for (int const value : blockValues) {
      out[blockIdx.x] += value;
    }
  }

  __global__ void keepShared(int* out) {
    __shared__ int fixed;
    extern __shared__ int dynamic[];
    if (threadIdx.x == 1) {
      fixed = dynamic[0] = blockIdx.x;
    }
    cg::this_grid().sync();
    cg::this_grid().sync();
    if (threadIdx.x == 0) {
      out[blockIdx.x] = fixed + dynamic[0];
    }
  }

  class Config {
  public:
    Config(dim3 grid, dim3 block, bool cooperative, size_t sharedBytes = 0)
        : config_{grid, block, sharedBytes, nullptr, &attribute_, 1} {
      attribute_.id = hipLaunchAttributeCooperative;
      attribute_.val.cooperative = cooperative ? 1 : 0;
    }
    operator hipLaunchConfig_t const*() const { return &config_; }

  private:
    hipLaunchAttribute attribute_{};
    hipLaunchConfig_t config_;
  };

  template <class Kernel>
  void const* address(Kernel* kernel) {
    return reinterpret_cast<void const*>(kernel);
  }
}  // namespace launches

using namespace launches;

TEST_CASE("a launch resolves its kernel and converts its arguments like any call") {
  Buffer<int> const buffer(10);
  int* out = buffer;
  store<<<1, 1>>>(buffer);
  overloaded<<<1, 1>>>(out + 1, 0);
  ::launches::overloaded<<<dim3(1), dim3(1), 0, 0>>>(out + 2, 0.0F);
  converting<<<1, (8 >> 3)>>>(out + 3, {1, 2.5}, NULL);  // NOLINT(modernize-use-nullptr)
  variadic<4><<<1, 1>>>(out + 4);
  LAUNCH_ONE(variadic<1>, out + 5, 1, 3L);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(variadic<2, int>), 1, 1, 0, 0, out + 6, 4);
  hipLaunchKernelGGL((variadic<3, int>), 1, 1, 0, 0, out + 7, 4);
  hipLaunchKernelGGL(nothing, 1, 1, 0, 0);
  launchLambda(out + 8, 8);
  special<<<1, 1>>>(out + 9);
  CHECK(buffer.read() == Ints{7, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("a kernel is launched by its address, with copies of its arguments") {
  Buffer<int> const buffer(4);
  int* out = buffer;
  int first = 20;
  char second = 3;
  void* arguments[] = {&out, &first, &second};
  // This instance is mentioned nowhere else.
  REQUIRE_HIP(hipLaunchKernel(address(&variadic<100, int, char>), 1, 1, arguments, 0, nullptr));
  ++out;
  REQUIRE_HIP(hipLaunchCooperativeKernel(address(store), 1, 1, arguments, 0, nullptr));
  ++out;
  ++first;
  REQUIRE_HIP(hipLaunchKernelExC(Config(1, 1, false), address(store), arguments));
  REQUIRE_HIP(hipLaunchKernelEx(Config(1, 1, true), store, out + 1, 22.5));
  CHECK(buffer.read() == Ints{123, 20, 21, 22});
}

TEST_CASE("a wrong extended launch has HIP's error") {
  for (bool const cooperative : {false, true}) {
    CHECK_RESULT(hipLaunchKernelExC(Config(1, 1, cooperative), nullptr, nullptr), hipErrorInvalidDeviceFunction);
    CHECK_RESULT(hipLaunchKernelExC(Config(1, 1, cooperative), address(launchLambda), nullptr),
                 hipErrorInvalidDeviceFunction);
    CHECK_RESULT(hipLaunchKernelExC(Config(1, 1, cooperative), address(store), nullptr), hipErrorInvalidValue);
    REQUIRE_HIP(hipLaunchKernelExC(Config(1, 1, cooperative), address(nothing), nullptr));
    for (dim3 const empty : {dim3(0, 1, 1), dim3(1, 0, 1), dim3(1, 1, 0)}) {
      CHECK_RESULT(hipLaunchKernelEx(Config(empty, 1, cooperative), nothing), hipErrorInvalidConfiguration);
      CHECK_RESULT(hipLaunchKernelEx(Config(1, empty, cooperative), nothing), hipErrorInvalidConfiguration);
    }
    CHECK_RESULT(hipLaunchKernelEx(Config(1, 1025, cooperative), nothing), hipErrorInvalidConfiguration);
    CHECK_RESULT(hipLaunchKernelEx(Config(1, 1, cooperative, 1 << 20), nothing), hipErrorInvalidValue);
  }
  REQUIRE_HIP(hipDeviceSynchronize());
}

TEST_CASE("a block may have the device's maximum in x, in y or in z") {
  auto const [x, y, z] = device().maxThreadsDim;
  Buffer<int> const count(1);
  for (dim3 const block : {dim3(x, 1, 1), dim3(1, y, 1), dim3(1, 1, z)}) {
    REQUIRE_HIP(hipLaunchKernelEx(Config(1, block, false), countThreads, count.data()));
    REQUIRE_HIP(hipLaunchKernelEx(Config(1, block, true), countThreads, count.data()));
  }
  CHECK(count.read()[0] == 2 * (x + y + z));
}

TEST_CASE("what is written before grid.sync() is there after it") {
  Buffer<int> const filled(64), sums(10);
  REQUIRE_HIP(hipLaunchKernelEx(Config(4, 16, true), fillThenOverwrite, filled.data()));
  CHECK(filled.read() == tabulate(64, [](int i) { return i == 0 ? 2 : 1; }));
  REQUIRE_HIP(hipLaunchKernelEx(Config(10, 1, true), sumOverBlocks, sums.data()));
  CHECK(sums.read() == Ints(10, 550));
}

TEST_CASE("a cooperative grid may be as large as its occupancy, and each block keeps its shared memory") {
  int perProcessor = 0;
  REQUIRE_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&perProcessor, keepShared, 8, sizeof(int)));
  REQUIRE(perProcessor > 1);
  int const blocks = perProcessor * device().multiProcessorCount;
  Buffer<int> const out(blocks);
  REQUIRE_HIP(hipLaunchKernelEx(Config(blocks, 8, true, sizeof(int)), keepShared, out.data()));
  CHECK(out.read() == tabulate(blocks, [](int i) { return 2 * i; }));
  CHECK_RESULT(hipLaunchKernelEx(Config(blocks + 1, 8, true, sizeof(int)), keepShared, out.data()),
               hipErrorCooperativeLaunchTooLarge);
}

TEST_CASE("the suggested block size respects a limit, and its grid is resident") {
  int grid = 0, block = 0;
  REQUIRE_HIP(hipOccupancyMaxPotentialBlockSize(&grid, &block, countThreads, 0, 200));
  CHECK((block > 0 && block <= 200));
  Buffer<int> const count(1);
  REQUIRE_HIP(hipLaunchKernelEx(Config(grid, block, true), countThreads, count.data()));
  CHECK(count.read()[0] == grid * block);
}
