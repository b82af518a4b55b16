#include <dlfcn.h>

#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"
#include "HeterogeneousTest/PortableDevice/interface/alpaka/addInGrid.h"
#include "HeterogeneousTest/PortableKernel/interface/alpaka/AddKernel.h"
#include "HeterogeneousTest/PortableOpaque/interface/alpaka/add.h"
#include "HeterogeneousTest/PortableWrapper/interface/alpaka/queueAddition.h"

using namespace ALPAKA_ACCELERATOR_NAMESPACE;
using namespace cms::alpakatools;

namespace {
  constexpr Idx size = 1001;

  std::vector<float> multiplesOf(float step) {
    std::vector<float> values(size);
    for (Idx i = 0; i < size; ++i)
      values[i] = step * static_cast<float>(i);
    return values;
  }

  bool addsOnHost(decltype(&layers::add) add) {
    std::vector<float> sum(size);
    add(multiplesOf(1).data(), multiplesOf(2).data(), sum.data(), size);
    return sum == multiplesOf(3);
  }

  template <class Add>
  bool addsOnDevice(Add add) {
    Queue queue(devices<Platform>().at(0));
    std::vector<float> a = multiplesOf(1), b = multiplesOf(2);
    auto first = make_device_buffer<float[]>(queue, size), second = make_device_buffer<float[]>(queue, size);
    alpaka::memcpy(queue, first, a);
    alpaka::memcpy(queue, second, b);
    add(queue, first.data(), second.data(), first.data(), size);
    alpaka::memcpy(queue, a, first);
    alpaka::wait(queue);
    return a == multiplesOf(3);
  }

  template <class Kernel>
  void launch(Queue& queue, float const* a, float const* b, float* sum, Idx count) {
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(3, 64), Kernel{}, a, b, sum, count);
  }

  struct OwnKernel {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, float const* a, float const* b, float* sum, Idx count) const {
      layers::addInGrid(acc, a, b, sum, count);
    }
  };
}  // namespace

TEST_CASE("a kernel calls another library's device function") { CHECK(addsOnDevice(launch<OwnKernel>)); }

TEST_CASE("another library's kernel is launched") { CHECK(addsOnDevice(launch<layers::AddKernel>)); }

TEST_CASE("a wrapper launches the kernel of a third library") { CHECK(addsOnDevice(layers::queueAddition)); }

TEST_CASE("an opaque function hides the device") { CHECK(addsOnHost(layers::add)); }

TEST_CASE("the serial libraries work in one process with these") {
  void* const library = dlopen("libPortableAdditionSerialSync.so", RTLD_NOW | RTLD_GLOBAL);
  REQUIRE(library != nullptr);
  auto const addOnSerial = reinterpret_cast<decltype(&layers::add)>(dlsym(library, "addOnSerial"));
  REQUIRE(addOnSerial != nullptr);
  CHECK(addsOnHost(addOnSerial));
  CHECK(addsOnHost(layers::add));
}
