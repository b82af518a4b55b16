#include <algorithm>
#include <climits>
#include <cmath>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"
#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

namespace {

  template <class T>
  using Addition = void(T const*, T const*, T*, std::size_t);

  template <class T>
  void measure(septum::Benchmark& bench, Addition<T>* wrapper, Addition<T>* opaque) {
    auto const size = static_cast<std::size_t>(bench.integer("n", 1 << 20, 0, LONG_MAX));
    bool const isOpaque = bench.choice("layer", {"wrapper", "opaque"}) == "opaque";
    auto const count = static_cast<double>(size);
    bench.requireMemory(6 * sizeof(T) * count);
    bench.describe("device", septum::describeDevice());
    bench.describe("size", std::to_string(size));

    // The two inputs and the output, end to end.
    std::vector<T> host(3 * size, NAN);
    std::generate_n(host.begin(), 2 * size, [next = 0U]() mutable { return static_cast<T>(next++ % 1021) / 7; });
    septum::DeviceBuffer<T> device(isOpaque ? 0 : host.size());
    hipCheck(hipMemcpy(device.data(), host.data(), device.bytes(), hipMemcpyHostToDevice));
    T* const data = isOpaque ? host.data() : device.data();

    auto const add = [&] {
      (isOpaque ? opaque : wrapper)(data, data + size, data + 2 * size, size);
      hipCheck(hipDeviceSynchronize());
    };
    auto const isCorrect = [&] {
      hipCheck(hipMemcpy(host.data(), device.data(), device.bytes(), hipMemcpyDeviceToHost));
      for (std::size_t i = 0; i < size; ++i) {
        if (host[2 * size + i] != host[i] + host[size + i]) {
          return false;
        }
      }
      return true;
    };
    bench.measure("add_vectors", {.bytes = 3 * sizeof(T) * count, .operations = count}, add, isCorrect);
  }

  void addVectors(septum::Benchmark& bench) {
    using namespace cms::rocmtest;
    if (bench.choice("r", {"s", "d"}) == "s") {
      measure<float>(bench, wrapper_add_vectors_f, opaque_add_vectors_f);
    } else {
      measure<double>(bench, wrapper_add_vectors_d, opaque_add_vectors_d);
    }
  }

}  // namespace

SEPTUM_BENCHMARK("add_vectors",
                 "adds two vectors on the device: -r s|d, -n LENGTH, --layer wrapper|opaque",
                 addVectors);
