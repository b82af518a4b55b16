#include <array>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <set>
#include <span>
#include <stdexcept>
#include <thread>

#include "HeterogeneousCore/AlpakaInterface/interface/HistoContainer.h"
#include "HeterogeneousCore/AlpakaInterface/interface/concepts.h"
#include "HeterogeneousCore/AlpakaInterface/test/alpaka/Support.h"

static_assert(alpaka::isAccelerator<Acc2D> && alpaka::isQueue<Queue> && alpaka::isDevice<Device> &&
              alpaka::isPlatform<Platform> && !alpaka::isQueue<Device> && !alpaka::isDevice<int>);
static_assert(std::is_same_v<alpaka::Dev<Acc1D>, Device> && alpaka::Dim<Acc3D>::value == 3);
static_assert(
    std::is_same_v<alpaka::Queue<Device, std::conditional_t<isSerial, alpaka::Blocking, alpaka::NonBlocking>>, Queue>);
static_assert(NonCPUQueue<Queue> != isSerial && requires_single_thread_per_block_v<Acc1D> == isSerial);
static_assert(std::is_same_v<device_buffer<DevHost, int[]>, host_buffer<int[]>> && cms::alpakatools::warpSize == 1);
static_assert(!std::is_default_constructible_v<host_buffer<int>> && !std::is_convertible_v<Vec1D, Idx>);
static_assert((Vec3D{1, 2U, 3.} * Vec3D::all(2) + Vec3D::ones() - Vec3D::zeros()).prod() == 105 &&
              Vec2D{4, 5}.x() == 5);
static_assert(divide_up_by(0xffffffff, 2) == 0x80000000 && round_up_by(9, 4) == 12 && idx_min(3, 2) == 2);

#if defined(ALPAKA_HOST_ONLY) == defined(ALPAKA_ACC_CPU_B_SEQ_T_SEQ_ENABLED)
#error "a host file sees ALPAKA_HOST_ONLY exactly on the GPU back ends"
#endif

/// Host files meet such functions in headers.
ALPAKA_FN_ACC inline void countThread(Acc1D const& acc, int* count) {
  alpaka::atomicAdd(acc, count, alpaka::getIdx<alpaka::Grid, alpaka::Threads>(acc)[0] + alpaka::warp::getSize(acc));
}

TEST_CASE("a back end knows its names") {
  CHECK(toString(kBackend) == EDM_STRINGIZE(ALPAKA_TYPE_SUFFIX));
  CHECK(std::string(ALPAKA_TYPE_ALIAS_NAME(X)) == "X" + std::string(toString(kBackend)));
  CHECK(toBackend("ROCmAsync") == Backend::ROCmAsync);
  CHECK_THROWS_AS(toBackend("serial"), cms::Exception);
  CHECK_THROWS_AS(toString(Backend::size), cms::Exception);
}

TEST_CASE("a device tells its limits") {
  Device const device = devices<Platform>().at(0);
  CHECK(!alpaka::getName(device).empty());
  CHECK((alpaka::getPreferredWarpSize(device) == 1) == isSerial);
  CHECK(alpaka::getAccDevProps<Acc2D>(device).m_blockThreadCountMax == (isSerial ? 1 : 1024));
  CHECK_THROWS_AS(alpaka::getDevByIdx(platform<Platform>(), 1000), std::runtime_error);
}

TEST_CASE("copies of a queue or an event are the same one") {
  Queue const queue = newQueue();
  Event const event{alpaka::getDev(queue)};
  CHECK((Queue(queue) == queue && newQueue() != queue));
  CHECK((Event(event) == event && Event{alpaka::getDev(event)} != event));
  CHECK(alpaka::isComplete(event));
  CHECK((alpaka::getNativeHandle(queue) == nullptr) == isSerial);
}

TEST_CASE("an event orders one queue after another") {
  Queue first = newQueue(), second = newQueue();
  Event event{alpaka::getDev(first)};
  int value = 1;
  alpaka::enqueue(first, [&value] { value += 2; });
  alpaka::enqueue(first, event);
  alpaka::wait(second, event);
  alpaka::enqueue(second, [&value] { value *= 10; });
  alpaka::wait(second);
  CHECK(value == 30);
  CHECK((alpaka::isComplete(event) && alpaka::empty(second)));
}

TEST_CASE("an upload from pageable memory comes after the queue's earlier work on that memory") {
  Queue queue = newQueue();
  auto pageable = make_host_buffer<int[]>(2);
  auto onDevice = make_device_buffer<int[]>(queue, 2);
  pageable[0] = pageable[1] = 1;
  alpaka::enqueue(queue, [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  alpaka::memset(queue, pageable, 0, 1);
  alpaka::memcpy(queue, onDevice, pageable);
  CHECK(download(queue, onDevice) == std::vector{0, 1});
}

TEST_CASE("every kind of buffer is aligned, and carries values to the device and back") {
  Queue queue = newQueue();
  auto const device = alpaka::getDev(queue);
  for (auto buffer :
       {make_host_buffer<int[]>(5), make_host_buffer<int[], Platform>(5UL), make_host_buffer<int[]>(queue, 5U),
        make_host_buffer<int[5]>(), make_host_buffer<int[5], Platform>(), make_host_buffer<int[5]>(queue)})
    for (auto onDevice : {make_device_buffer<int[]>(queue, 5), make_device_buffer<int[5]>(device)}) {
      CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % 128 == 0);
      std::iota(buffer.begin(), buffer.end(), 1);
      alpaka::memcpy(queue, onDevice, const_host_buffer<int[]>(buffer));
      alpaka::memset(queue, onDevice, 0., 2);
      alpaka::memset(queue, buffer, 0xff);
      alpaka::memcpy(queue, buffer, onDevice, 4);
      alpaka::wait(queue);
      CHECK(std::vector(buffer.begin(), buffer.end()) == std::vector{0, 0, 3, 4, -1});
    }

  auto pair = make_host_buffer<std::array<int, 2>>(queue);
  auto onDevice = make_device_buffer<std::array<int, 2>>(queue);
  alpaka::fill(queue, onDevice, {7, 8});
  alpaka::memcpy(queue, pair, onDevice);
  alpaka::wait(queue);
  CHECK((pair->front() == 7 && (*pair)[1] == 8));
}

TEST_CASE("views are made of values, arrays, pointers and spans") {
  Queue queue = newQueue();
  int value = 0, array[3] = {1, 2, 3};
  std::span const span(array);
  static_assert(std::is_same_v<decltype(make_host_view(value)), host_view<int>>);
  static_assert(std::is_same_v<decltype(make_host_view(array)), host_view<int[3]>>);
  static_assert(std::is_same_v<decltype(make_host_view<int const>(array, 2)), host_view<int const[]>>);
  static_assert(std::is_same_v<decltype(make_host_view<int const>(span)), host_view<int const[]>>);
  static_assert(std::is_same_v<decltype(make_host_view<int[]>(array + 1, {2})), host_view<int[]>>);
  CHECK(alpaka::getWidth(alpaka::createView(host(), span, 2)) == 2);
  auto buffer = make_device_buffer<int[]>(queue, 3);
  alpaka::memcpy(queue, make_device_view(queue, std::span(buffer.data(), 3)), make_host_view(span));
  alpaka::memcpy(queue, make_host_view(value), make_device_view(alpaka::getDev(queue), buffer.data()[2]));
  alpaka::memcpy(queue, make_host_view(span, 2), alpaka::createView(alpaka::getDev(queue), buffer.data() + 1, 2));
  alpaka::wait(queue);
  CHECK((value == 3 && array[0] == 2 && array[1] == 3));
}

TEST_CASE("sizes that cannot be right are refused") {
  Queue queue = newQueue();
  std::array<int, 3> three = {};
  auto two = make_device_buffer<int[]>(queue, 2);
  CHECK_THROWS_AS(make_host_view(std::span(three), 4), std::runtime_error);
  CHECK_THROWS_AS(make_device_buffer<int[]>(queue, -1), std::runtime_error);
  CHECK_THROWS_AS(make_host_buffer<int[]>(1LL << 32), std::runtime_error);
  CHECK_THROWS_AS(alpaka::memcpy(queue, two, three), std::runtime_error);
  CHECK_THROWS_AS(alpaka::memcpy(queue, three, two, 3), std::runtime_error);
  CHECK_THROWS_AS(alpaka::memset(queue, two, 0, -1), std::runtime_error);
  CHECK(download(queue, make_device_buffer<int[]>(queue, 0)).empty());
}

#ifdef SEPTUM_ALPAKA_GPU
TEST_CASE("dropped buffers are used again once their work has ended") {
  Queue queue = newQueue();
  std::set<void*> blocks;
  for (int round = 0; round < 50; ++round) {
    alpaka::wait(queue);
    auto buffer = make_host_buffer<char[]>(queue, 5000);
    blocks.insert(buffer.data());
  }
  CHECK(blocks.size() == 1);
}
#endif
