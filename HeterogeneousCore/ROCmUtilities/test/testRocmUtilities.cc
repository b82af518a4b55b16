#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousCore/ROCmUtilities/interface/requireDevices.h"

using septum::internal::assess;
using septum::internal::runsOn;

namespace {

  bool has(std::string const& text, std::string const& part) { return text.find(part) != std::string::npos; }

  template <class Call>
  std::string errorOf(Call call) {
    try {
      call();
    } catch (std::runtime_error const& error) {
      return error.what();
    }
    return {};
  }

  // Sends numbers to the device and back, each round started by the callback of the one before.
  struct Relay {
    static constexpr int size = 10000;
    static constexpr int rounds = 20;

    void start() {
      std::iota(in.data(), in.data() + size, ++started);
      hipCheck(hipMemcpyAsync(device.data(), in.data(), in.bytes(), hipMemcpyHostToDevice, stream));
      hipCheck(hipMemcpyAsync(out.data(), device.data(), out.bytes(), hipMemcpyDeviceToHost, stream));
      septum::whenDone(stream, [this](std::exception_ptr const& error) {
        arrived += !error && std::ranges::equal(in.span(), out.span());
        if (started < rounds) {
          start();
        }
      });
    }

    septum::Stream stream;
    septum::PinnedBuffer<int> in{size};
    septum::PinnedBuffer<int> out{size};
    septum::DeviceBuffer<int> device{size};
    int started = 0;
    int arrived = 0;
  };

}  // namespace

TEST_CASE("hipCheck names the place, the call, the error and the description") {
  CHECK(hipCheck(hipSuccess));
  CHECK(HIP_CHECK(hipSuccess));
  auto const message = errorOf([] { hipCheck(hipError_t{hipErrorInvalidValue}, std::string("while testing")); });
  CHECK(has(message, "testRocmUtilities.cc:" + std::to_string(__LINE__ - 1)));
  CHECK(has(message, "hipError_t{hipErrorInvalidValue}"));
  CHECK(has(message, hipGetErrorString(hipErrorInvalidValue)));
  CHECK(has(message, "while testing"));
}

TEST_CASE("a buffer grows only when it must, and is empty after a move") {
  cms::rocmtest::requireDevices();
  septum::DeviceBuffer<double> buffer(0);
  CHECK(buffer.data() == nullptr);
  buffer.ensureSize(100);
  auto const* const first = buffer.data();
  buffer.ensureSize(100);
  CHECK(buffer.data() == first);
  buffer.ensureSize(101);
  CHECK(buffer.bytes() == 200 * sizeof(double));
  auto const moved = std::move(buffer);
  CHECK(moved.size() == 200);
  CHECK(buffer.size() == 0);  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

TEST_CASE("a buffer that is too large is refused with its size, and leaves no error behind") {
  cms::rocmtest::requireDevices();
  CHECK_THROWS_AS(septum::DeviceBuffer<double>(SIZE_MAX / 4), std::bad_alloc);
  CHECK(has(errorOf([] { return septum::DeviceBuffer<char>(std::size_t{1} << 60); }), "1152921504606846976 bytes"));
  CHECK(hipGetLastError() == hipSuccess);
}

TEST_CASE("whenDone calls back once, after the work, with more streams than it has threads") {
  cms::rocmtest::requireDevices();
  std::vector<Relay> relays(12);
  for (auto& relay : relays) {
    relay.start();
  }
  septum::internal::finishCompletions();
  for (auto const& relay : relays) {
    CHECK(relay.arrived == Relay::rounds);
  }
}

TEST_CASE("whenDone uses another thread and lets go of the callback") {
  cms::rocmtest::requireDevices();
  septum::Stream const stream;
  auto const caller = std::make_shared<std::thread::id>(std::this_thread::get_id());
  septum::whenDone(stream, [caller](auto const&) { *caller = std::this_thread::get_id(); });
  septum::internal::finishCompletions();
  CHECK(*caller != std::this_thread::get_id());
  CHECK(caller.use_count() == 1);
  CHECK_THROWS_AS(septum::whenDone(stream, nullptr), std::invalid_argument);
}

namespace {
  bool finishesAtExit = false;

  // Registered before the service's own handler, and so called after it.
  [[maybe_unused]] int const lateHandler = std::atexit([] {
    if (finishesAtExit) {
      alarm(60);  // A wait without end fails the program.
      static std::uint64_t counter = 0;
      static septum::internal::StreamProgress const progress{0, nullptr, &counter};
      septum::internal::whenReached(progress, 1, [](auto const&) { std::abort(); });
      septum::internal::finishCompletions();
    }
  });
}  // namespace

TEST_CASE("finishing does not wait for callbacks that the process's exit has abandoned") {
  cms::rocmtest::requireDevices();
  septum::Stream const stream;
  septum::whenDone(stream, [](auto const&) { finishesAtExit = true; });
  septum::internal::finishCompletions();
  CHECK(finishesAtExit);
}

TEST_CASE("code runs on its own architecture, and on those that the vendor promises") {
  CHECK(runsOn("gfx90a", "gfx90a"));
  CHECK_FALSE(runsOn("gfx90a", "gfx942"));
  CHECK(runsOn("gfx10-3-generic", "gfx1031"));
  CHECK_FALSE(runsOn("gfx10-3-generic", "gfx1010"));
  CHECK(runsOn("gfx11-generic", "gfx1100"));
  CHECK(runsOn("gfx9-generic", "gfx90c"));
  CHECK_FALSE(runsOn("gfx9-generic", "gfx90a"));
  CHECK_FALSE(runsOn("gfx9-generic", "gfx942"));
  CHECK(runsOn("gfx9-4-generic", "gfx950"));
  CHECK_FALSE(runsOn("gfx12-generic", "gfx1250"));
  CHECK(runsOn("sm_80", "sm_90"));
  CHECK(runsOn("sm_90", "sm_100"));
  CHECK_FALSE(runsOn("sm_100", "sm_90"));
  CHECK_FALSE(runsOn("sm_90a", "sm_100"));
  CHECK(runsOn("sm_100f", "sm_103"));
  CHECK_FALSE(runsOn("sm_100f", "sm_120"));
}

TEST_CASE("code built for one mode of xnack needs a device in that mode") {
  CHECK(runsOn("gfx90a", "gfx90a:sramecc+:xnack-"));
  CHECK(runsOn("gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
  CHECK(runsOn("gfx9-generic:xnack+", "gfx906:xnack+"));
  auto const refused =
      assess("rocm", {"gfx90a:xnack+"}, {{.name = "MI250", .architecture = "gfx90a", .features = ":xnack-"}});
  CHECK(has(refused.problem, "is gfx90a:xnack-, but"));
  CHECK(has(refused.problem, "--arch gfx90a`"));
}

TEST_CASE("code built for another architecture is refused with both names and the remedy") {
  auto const alone = assess("rocm", {"gfx90a"}, {{.name = "MI300", .architecture = "gfx942"}});
  CHECK(alone.status == PlatformStatus::DevicesNotAvailable);
  CHECK(has(alone.problem, "(MI300) is gfx942"));
  CHECK(has(alone.problem, "built for gfx90a"));
  CHECK(has(alone.problem, "--arch gfx90a,gfx942"));

  septum::internal::DeviceInfo const recent{.name = "H100", .architecture = "sm_90"};
  CHECK(assess("cuda", {"sm_90"}, {recent}).status == PlatformStatus::Success);
  auto const mixed = assess("cuda", {"sm_90"}, {recent, {.name = "T4", .architecture = "sm_75"}});
  CHECK(mixed.status == PlatformStatus::DevicesNotAvailable);
  CHECK(has(mixed.problem, "device 1 (T4) is sm_75"));
  CHECK(has(mixed.problem, "CUDA_VISIBLE_DEVICES"));
  CHECK(assess("cuda", {"sm_90"}, {}).status == PlatformStatus::DevicesNotAvailable);
}
