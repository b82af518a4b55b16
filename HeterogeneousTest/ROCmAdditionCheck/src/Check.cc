#include "HeterogeneousTest/ROCmAdditionCheck/interface/Check.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <random>
#include <vector>

#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {
  namespace {

    constexpr double tolerance = 1e-6;
    constexpr std::size_t guardSize = 16;  // Elements past the end, which the addition must leave alone.

    template <class T>
    DeviceBuffer<T> upload(std::vector<T> const& values) {
      DeviceBuffer<T> buffer(values.size());
      hipCheck(hipMemcpy(buffer.data(), values.data(), buffer.bytes(), hipMemcpyHostToDevice));
      return buffer;
    }

    template <class T>
    void run(Addition<T> addition, std::vector<T> const& in1, std::vector<T> const& in2, std::vector<T>& out) {
      auto const size = out.size() - guardSize;
      if (addition.pointers == Pointers::host) {
        addition.add(in1.data(), in2.data(), out.data(), size);
        return;
      }
      auto const deviceIn1 = upload(in1);
      auto const deviceIn2 = upload(in2);
      auto deviceOut = upload(out);
      addition.add(deviceIn1.data(), deviceIn2.data(), deviceOut.data(), size);
      hipCheck(hipMemcpy(out.data(), deviceOut.data(), deviceOut.bytes(), hipMemcpyDeviceToHost));
    }

  }  // namespace

  template <class T>
  void check(Addition<T> addition, std::size_t size, std::uint64_t seed) {
    std::mt19937_64 engine(seed);
    std::normal_distribution<T> normal;
    std::vector<T> in1(size + guardSize);
    std::vector<T> in2(size + guardSize);
    std::ranges::generate(in1, [&] { return normal(engine); });
    std::ranges::generate(in2, [&] { return normal(engine); });
    std::vector<T> out(size + guardSize, std::numeric_limits<T>::quiet_NaN());

    run(addition, in1, in2, out);

    for (std::size_t i = 0; i < size; ++i) {
      if (T const sum = in1[i] + in2[i]; !(std::abs(out[i] - sum) <= tolerance)) {
        throw cms::Exception("WrongResult")
            << std::setprecision(std::numeric_limits<T>::max_digits10) << "Element " << i << " of " << size << " is "
            << out[i] << " on " << describeDevice() << ", but " << in1[i] << " + " << in2[i] << " is " << sum << '.';
      }
    }
    if (!std::all_of(out.data() + size, out.data() + out.size(), [](T value) { return std::isnan(value); })) {
      throw cms::Exception("WrongResult")
          << "The addition wrote past the last of " << size << " elements on " << describeDevice() << '.';
    }
  }

  template void check(Addition<float>, std::size_t, std::uint64_t);
  template void check(Addition<double>, std::size_t, std::uint64_t);

}  // namespace septum::internal
