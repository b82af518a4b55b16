// Applies the 2-D Laplacian of a square grid to a vector, with the public interface alone: example-csrmv 1000
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseWrapper.h"

namespace {

  namespace sparse = septum::sparse;

  template <class T>
  septum::DeviceBuffer<T> upload(std::vector<T> const& host) {
    septum::DeviceBuffer<T> device(host.size());
    hipCheck(hipMemcpy(device.data(), host.data(), device.bytes(), hipMemcpyHostToDevice));
    return device;
  }

  bool run(int side, int calls) {
    int const points = side * side;
    std::vector<int> offsets{0}, indices;
    std::vector<double> values, x(points), expected(points), y(points);
    for (int point = 0; point < points; ++point) {
      x[point] = point % 17;
    }
    for (int point = 0; point < points; ++point) {
      auto const addIf = [&](bool exists, int column, double value) {
        if (exists) {
          indices.push_back(column);
          values.push_back(value);
          expected[point] += value * x[column];
        }
      };
      addIf(point >= side, point - side, -1);
      addIf(point % side > 0, point - 1, -1);
      addIf(true, point, 4);
      addIf(point % side < side - 1, point + 1, -1);
      addIf(point + side < points, point + side, -1);
      offsets.push_back(static_cast<int>(indices.size()));
    }

    auto const deviceOffsets = upload(offsets), deviceIndices = upload(indices);
    auto const deviceValues = upload(values), deviceX = upload(x);
    septum::DeviceBuffer<double> deviceY(points);
    sparse::Csr<double> const a{
        points, points, offsets.back(), deviceOffsets.data(), deviceIndices.data(), deviceValues.data()};
    sparse::wrapper::Analysis<double> analysis(a);

    auto const secondsFor = [&](int count) {
      auto const start = std::chrono::steady_clock::now();
      for (int call = 0; call < count; ++call) {
        sparse::wrapper::csrmv(1, a, deviceX.data(), 0, deviceY.data(), &analysis);
      }
      hipCheck(hipDeviceSynchronize());
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    secondsFor(1);  // to warm up
    double const seconds = secondsFor(calls) / calls;
    hipCheck(hipMemcpy(y.data(), deviceY.data(), deviceY.bytes(), hipMemcpyDeviceToHost));

    double const bytes = 12.0 * a.entries + 20.0 * points;
    std::printf("Device: %s\nMatrix: %d x %d, %d entries\n", septum::describeDevice().c_str(), points, points,
                a.entries);
    std::printf("csrmv: %.1f us, %.1f GB/s, %.1f GFLOP/s\n", seconds * 1e6, bytes / seconds / 1e9,
                (2.0 * a.entries + points) / seconds / 1e9);
    std::puts(y == expected ? "The result agrees with the host's." : "The result is WRONG.");
    return y == expected;
  }

  // 0 if it is no such number.
  int numberUpTo(int highest, char const* text) {
    char* end = nullptr;
    long const number = std::strtol(text, &end, 10);
    return *end == '\0' && number > 0 && number <= highest ? static_cast<int>(number) : 0;
  }

}  // namespace

int main(int argc, char** argv) {
  int const side = argc > 1 ? numberUpTo(10'000, argv[1]) : 0, calls = argc > 2 ? numberUpTo(1'000'000, argv[2]) : 20;
  if (argc > 3 || side == 0 || calls == 0) {
    std::fputs("Usage: example-csrmv SIDE [CALLS], with a grid of side 1 to 10000 and 1 to 1000000 calls (20)\n",
               stderr);
    return 2;
  }
  try {
    return run(side, calls) ? 0 : 1;
  } catch (std::exception const& error) {
    std::fprintf(stderr, "example-csrmv: %s\n", error.what());
    return 1;
  }
}
