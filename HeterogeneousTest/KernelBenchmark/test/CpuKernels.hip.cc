#include <oneapi/tbb/global_control.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousTest/KernelBenchmark/src/AddElement.h"
#include "HeterogeneousTest/ROCmDevice/interface/DeviceAddition.h"

namespace {

  using septum::Benchmark;
  using Addition = void(float const*, float const*, float*, size_t);

  constexpr size_t vectorSize = 1 << 20;
  constexpr unsigned blockSize = 256, blocks = vectorSize / blockSize;
  // Fewer blocks, since valgrind is slow. Each thread meets nine barriers.
  constexpr unsigned reducedBlocks = 512;
  constexpr double arrivalsAtBarriers = 9.0 * reducedBlocks * blockSize;

  /// In this file, so that it is compiled and vectorized as the kernels are.
  [[gnu::noipa]] void addInLoop(float const* __restrict__ in1,
                                float const* __restrict__ in2,
                                float* __restrict__ out,
                                size_t size) {
    for (size_t i = 0; i < size; ++i)
      out[i] = in1[i] + in2[i];
  }

  __device__ void addElements(float const* __restrict__ in1,
                              float const* __restrict__ in2,
                              float* __restrict__ out,
                              size_t size) {
    for (auto i : septum::elements(size))
      out[i] = in1[i] + in2[i];
  }

  template <Addition* add>
  __global__ void addVectors(float const* in1, float const* in2, float* out, size_t size) {
    add(in1, in2, out, size);
  }

  __global__ void addInStrides(float const* in1, float const* in2, float* out, size_t size) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
      out[i] = in1[i] + in2[i];
  }

  __global__ void addInNamedStrides(float const* in1, float const* in2, float* out, size_t size) {
    int const start = blockIdx.x * blockDim.x + threadIdx.x;
    int const stride = gridDim.x * blockDim.x;
    for (int i = start; i < static_cast<int>(size); i += stride)
      out[i] = in1[i] + in2[i];
  }

  __global__ void reduce(float const* in, float* sums) {
    __shared__ float partial[blockSize];
    partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
      if (threadIdx.x < half)
        partial[threadIdx.x] += partial[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x == 0)
      sums[blockIdx.x] = partial[0];
  }

  __global__ void doNothing() {}

  void check(hipError_t result) {
    if (result != hipSuccess)
      throw std::runtime_error(std::string("HIP failed: ") + hipGetErrorString(result));
  }

  template <Addition* kernel, unsigned grid, unsigned block>
  void launch(float const* in1, float const* in2, float* out, size_t size) {
    kernel<<<grid, block>>>(in1, in2, out, size);
    check(hipDeviceSynchronize());
  }

  template <Addition* add, unsigned grid, unsigned block>
  constexpr Addition* addInKernel = launch<addVectors<add>, grid, block>;

  /// Managed memory with whole numbers, whose sums are exact in any order.
  class Vector : public std::span<float> {
  public:
    explicit Vector(size_t period) {
      float* values = nullptr;
      check(hipMallocManaged(&values, vectorSize * sizeof(float)));
      memory_.reset(values);
      std::span<float>::operator=({values, vectorSize});
      for (size_t i = 0; i < vectorSize; ++i)
        values[i] = static_cast<float>(i % period);
    }

  private:
    std::unique_ptr<void, hipError_t (*)(void*)> memory_{nullptr, hipFree};
  };

  template <class Action>
  double secondsOf(Action action) {
    auto const start = std::chrono::steady_clock::now();
    action();
    std::chrono::duration<double> const elapsed = std::chrono::steady_clock::now() - start;
    check(hipGetLastError());
    return elapsed.count();
  }

  double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  void timeAdditions(Benchmark& bench, int rounds) {
    using namespace septum::internal;
    struct Way {
      char const* name;
      Addition* add;
      std::optional<double> target = {};
      std::vector<double> seconds = {};
    };
    Way ways[] = {{"Adding 1,048,576 floats in a plain loop", addInLoop},
                  {"With elements(n), 32 x 32 threads", addInKernel<addElements, 32, 32>, 1.3},
                  {"The same in another library", addInKernel<cms::rocmtest::add_vectors_f, 32, 32>, 1.3},
                  {"With one element a thread, 4,096 x 256 threads", addInKernel<addElement, blocks, blockSize>, 3},
                  {"One element a thread, in another library", addInKernel<addElementInLibrary, blocks, blockSize>, 10},
                  {"With elements(n), 4,096 x 256 threads", addInKernel<addElements, blocks, blockSize>},
                  {"With a grid-stride loop, 32 x 32 threads", launch<addInStrides, 32, 32>, 2},
                  {"The same with its start and stride in variables", launch<addInNamedStrides, 32, 32>, 2}};
    Vector const in1(1009), in2(997), out(1);
    // In turns, so that a change in the machine's speed reaches all.
    for (int round = 0; round < rounds; ++round) {
      for (Way& way : ways) {
        std::ranges::fill(out, -1.0F);
        way.seconds.push_back(secondsOf([&] { way.add(in1.data(), in2.data(), out.data(), vectorSize); }));
        for (size_t i = 0; i < vectorSize; ++i)
          if (out[i] != in1[i] + in2[i])
            throw std::runtime_error("'" + std::string(way.name) + "' gave a wrong result.");
      }
    }
    double const plain = medianOf(ways[0].seconds);
    bench.report({ways[0].name, plain * 1e6, "us"});
    for (Way const& way : std::span(ways).subspan(1))
      bench.report({way.name, medianOf(way.seconds) / plain, "x", way.target});
  }

  void timeEmptyLaunches(Benchmark& bench, int rounds) {
    constexpr int launches = 1000;
    std::vector<double> seconds(rounds);
    for (double& each : seconds) {
      each = secondsOf([] {
        for (int count = 0; count < launches; ++count) {
          doNothing<<<1, 1>>>();
          check(hipDeviceSynchronize());
        }
      });
    }
    bench.report({"Empty launch and its wait", medianOf(seconds) / launches * 1e6, "us", 1});
  }

  /// Returns the seconds of one, for each thread at each barrier.
  double timeReductions(int rounds) {
    Vector const in(1009), sums(1);
    std::vector<double> seconds(rounds);
    for (double& each : seconds) {
      each = secondsOf([&] {
        reduce<<<reducedBlocks, blockSize>>>(in.data(), sums.data());
        check(hipDeviceSynchronize());
      });
    }
    for (size_t block = 0; block < reducedBlocks; ++block) {
      auto const terms = in.subspan(block * blockSize, blockSize);
      if (sums[block] != std::reduce(terms.begin(), terms.end()))
        throw std::runtime_error("The tree reduction gave a wrong result.");
    }
    return medianOf(seconds) / arrivalsAtBarriers;
  }

  /// Threads that start later inherit this.
  void stayOnThisCore() {
    cpu_set_t core{};
    CPU_SET(sched_getcpu(), &core);
    if (sched_setaffinity(0, sizeof core, &core) != 0)
      throw std::runtime_error("This process cannot be held to one core.");
  }

  void cpuKernels(Benchmark& bench) {
    double const iterations = bench.number("i", 51);
    if (iterations < 1 || iterations > 1e6)
      throw std::invalid_argument("-i takes a number from 1 to 1000000.");
    auto const rounds = static_cast<int>(iterations);
    std::string const only = bench.text("only", "");
    if (!only.empty() && only != "times" && only != "reduction")
      throw std::invalid_argument("--only takes times or reduction, not '" + only + "'.");
    stayOnThisCore();
    tbb::global_control const oneThread(tbb::global_control::max_allowed_parallelism, 1);

    if (only != "reduction") {
      timeAdditions(bench, rounds);
      timeEmptyLaunches(bench, rounds);
    }
    bench.report({"Tree reduction in blocks of 256, a thread and barrier", timeReductions(rounds) * 1e9, "ns"});
    if (only.empty()) {
      auto const reductions = [](char const* count) {
        return std::vector<std::string>{"septumBench", "-f", "cpu-kernels", "--only", "reduction", "-i", count};
      };
      bench.countInstructions({"The same in instructions, with the kernel's own", {}, "", 60}, reductions("1"),
                              reductions("2"), arrivalsAtBarriers);
    }
  }

}  // namespace

SEPTUM_BENCHMARK("cpu-kernels",
                 "the speed of the cpu back end on one core; --only takes times or reduction",
                 cpuKernels);
