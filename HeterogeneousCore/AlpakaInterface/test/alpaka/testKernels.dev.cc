#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <thread>

#include "HeterogeneousCore/AlpakaInterface/test/alpaka/Support.h"
#ifdef SEPTUM_BACKEND_CPU
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#endif

#ifdef ALPAKA_HOST_ONLY
#error "a device file must not see ALPAKA_HOST_ONLY"
#endif

namespace {
  using alpaka::hierarchy::Blocks;

  /// Each kind of range adds a digit of its own.
  struct Visit {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, int* __restrict__ visits, Idx size) const {
      Idx const width = alpaka::getWorkDiv<alpaka::Block, alpaka::Elems>(acc)[0];
      for (Idx const i : uniform_elements(acc, size))
        alpaka::atomicAdd(acc, visits + i, 1, Blocks{});
      for (Idx const i : elements_with_stride(acc, 3, size))
        alpaka::atomicAdd(acc, visits + i, 10, Blocks{});
      for (Idx const group : uniform_groups(acc, size))
        for (auto const [global, local] : uniform_group_elements(acc, group, size)) {
          EXPECT(global == group * width + local && local < width);
          alpaka::atomicAdd(acc, visits + global, 100, Blocks{});
        }
      for ([[maybe_unused]] Idx const group : independent_groups(acc, 5))
        for (Idx const i : independent_group_elements(acc, size))
          alpaka::atomicAdd(acc, visits + i, 1000, Blocks{});
      for (Idx const i : uniform_elements(acc, -1))
        EXPECT(i == size && i != size);
      for (Idx const i : uniform_elements(acc, 0xfffffff0, 0xffffffff))
        EXPECT(i >= 0xfffffff0);
    }
  };

  struct VisitBox {
    template <class TAcc>
    ALPAKA_FN_ACC void operator()(TAcc const& acc, int* visits, Vec3D box) const {
      for (Vec3D const at : uniform_elements_nd(acc, box))
        alpaka::atomicAdd(acc, visits + (at[0] * box[1] + at[1]) * box[2] + at[2], 1);
      for (Idx const z : uniform_elements_z(acc, box[0]))
        for (Idx const y : uniform_elements_along<1>(acc, box[1]))
          for (Idx const group : uniform_groups_x(acc, box[2]))
            for (auto const x : uniform_group_elements_x(acc, group, box[2]))
              alpaka::atomicAdd(acc, visits + (z * box[1] + y) * box[2] + x.global, 10);
      if (once_per_grid(acc))
        alpaka::atomicAdd(acc, visits, 100);
      if (once_per_block(acc))
        alpaka::atomicAdd(acc, visits, 1000);
    }
  };

  struct Cooperate {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, Idx width) const {
      auto& one = alpaka::declareSharedVar<Idx[128], __COUNTER__>(acc);
      auto& other = alpaka::declareSharedVar<Idx[128], __COUNTER__>(acc);
      double* const dynamic = alpaka::getDynSharedMem<double>(acc);
      Idx const block = alpaka::getIdx<alpaka::Grid, alpaka::Blocks>(acc)[0];
      for (Idx const i : independent_group_elements(acc)) {
        one[i] = i;
        other[i] = block;
        dynamic[i] = 0.5 * i;
      }
      alpaka::mem_fence(acc, alpaka::memory_scope::Block{});
      alpaka::syncBlockThreads(acc);
      for (Idx const i : independent_group_elements(acc))
        EXPECT(one[width - 1 - i] + 2 * dynamic[i] == width - 1 && other[width - 1 - i] == block);

      int const threads = alpaka::getWorkDiv<alpaka::Block, alpaka::Threads>(acc)[0];
      bool const isFirst = once_per_block(acc);
      EXPECT(alpaka::syncBlockThreadsPredicate<alpaka::BlockCount>(acc, 7) == threads);
      EXPECT(alpaka::syncBlockThreadsPredicate<alpaka::BlockOr>(acc, isFirst) == 1);
      EXPECT(alpaka::syncBlockThreadsPredicate<alpaka::BlockAnd>(acc, isFirst) == (threads == 1));

      namespace warp = alpaka::warp;
      int const lanes = warp::getSize(acc), lane = alpaka::getIdx<alpaka::Block, alpaka::Threads>(acc)[0] % lanes;
      EXPECT(warp::ballot(acc, lane == 0) == 1);
      EXPECT(warp::any(acc, lane == 0) == 1);
      EXPECT(warp::all(acc, lane == 0) == (lanes == 1));
      EXPECT(warp::shfl(acc, lane + 0.1, lanes - 1) == lanes - 1 + 0.1);
      EXPECT(warp::shfl_up(acc, lane, 1) == (lane == 0 ? 0 : lane - 1));
      EXPECT(warp::shfl_down(acc, lane, 1) == (lane == lanes - 1 ? lane : lane + 1));
      EXPECT(warp::shfl_xor(acc, lane, lanes - 1) == lanes - 1 - lane);
      EXPECT((warp::activemask(acc) >> lane & 1) == 1);
    }
  };

  template <class T, class Scope>
  struct Atomics {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, T* x) const {
      Scope const scope;
      EXPECT(alpaka::atomicExch(acc, x, 5, scope) == 0 && alpaka::atomicAdd(acc, x, 3, scope) == 5);
      EXPECT(alpaka::atomicSub(acc, x, 2, scope) == 8 && alpaka::atomicMin(acc, x, 4, scope) == 6);
      EXPECT(alpaka::atomicMax(acc, x, 9, scope) == 4 && alpaka::atomicCas(acc, x, 1, 2, scope) == 9);
      EXPECT(alpaka::atomicCas(acc, x, 9, 6, scope) == 9 && *x == 6);
      if constexpr (std::is_integral_v<T>) {
        EXPECT(alpaka::atomicAnd(acc, x, 3, scope) == 6 && alpaka::atomicOr(acc, x, 5, scope) == 2);
        EXPECT(alpaka::atomicXor(acc, x, 4, scope) == 7 && alpaka::atomicInc(acc, x, 3, scope) == 3);
        EXPECT(alpaka::atomicDec(acc, x, 6, scope) == 0 && *x == 6);
      }
      if constexpr (std::is_signed_v<T>)
        EXPECT(alpaka::atomicMin(acc, x, -3, scope) == 6 && alpaka::atomicMax(acc, x, 1, scope) == -3 && *x == 1);
    }
  };

  template <class T, class Scope = alpaka::hierarchy::Grids>
  int failedAtomic(Queue& queue) {
    auto value = zeros<T>(queue, 1);
    return failedLineOf(queue, make_workdiv<Acc1D>(1, 1), Atomics<T, Scope>{}, value.data());
  }

  struct Contend {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, float* results, int size) const {
      for (int const i : uniform_elements(acc, size)) {
        auto const value = static_cast<float>(i * 7 % size - 100);
        alpaka::atomicMin(acc, results, value, Blocks{});
        alpaka::atomicMax(acc, results + 1, value, Blocks{});
        alpaka::atomicAdd(acc, results + 2, value, Blocks{});
      }
    }
  };

  // nvcc is strict about what functions for both sides call.
  ALPAKA_FN_HOST_ACC inline float onBothSides(Acc1D const& acc, int* count) {
    alpaka::atomicCas(acc, count, alpaka::atomicAdd(acc, count, 0) + 1, 0);
    return once_per_grid(acc) ? alpaka::math::max(acc, alpaka::math::rsqrt(acc, 1.F), 0.F) : 0;
  }
  template <class TAcc>
  constexpr float cube(TAcc const& acc, float value) {
    return alpaka::math::pow(acc, value, 3.F);
  }

  struct Compute {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, float half) const {
      using namespace alpaka;
      float sine = 0, cosine = 0;
      math::sincos(acc, half, sine, cosine);
      float const halves[] = {math::asin(acc, sine),
                              math::acos(acc, cosine),
                              math::atan2(acc, sine, cosine),
                              math::atan(acc, math::tan(acc, half)),
                              math::asinh(acc, math::sinh(acc, half)),
                              math::acosh(acc, math::cosh(acc, half)),
                              math::atanh(acc, math::tanh(acc, half)),
                              math::log(acc, math::exp(acc, half)),
                              math::rsqrt(acc, 8 * half),
                              math::cbrt(acc, half / 4),
                              -math::log2(acc, half) / 2,
                              math::log10(acc, math::sqrt(acc, 20 * half)),
                              math::fmod(acc, 5 * half, 1.F),
                              math::remainder(acc, 9 * half, 2.F),
                              math::fma(acc, half, 3.F, -1.F),
                              math::erf(acc, half) - 0.0204999F,
                              4 * cube(acc, half) * onBothSides(acc, failedLine)};
      for (float const result : halves)
        EXPECT(math::abs(acc, result - half) < 1e-5F);
      EXPECT(math::abs(acc, math::pow(acc, half, 2) - 0.25) < 1e-12 && math::copysign(acc, 2, -half) == -2);
      EXPECT(math::floor(acc, -half) == -1 && math::ceil(acc, half) == 1 && math::trunc(acc, half) == 0);
      EXPECT(math::round(acc, half) == 1 && math::lround(acc, -half) == -1 && math::llround(acc, half) == 1);
      float const undefined = math::sqrt(acc, -half);
      EXPECT(math::isnan(acc, undefined) && !math::isfinite(acc, undefined) && !math::isinf(acc, half));
      EXPECT(math::min(acc, undefined, half) == half && math::max(acc, 1, half) == 1 && math::min(acc, -2, 3L) == -2);
      EXPECT(math::abs(acc, -3) == 3 && popcount(acc, -1) == 32 && alpaka::ffs(acc, 1ULL << 40) == 41);
    }
  };

  struct AddTo {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int const* terms, int* sums, Vec1D size) const {
      for (Idx const i : uniform_elements(acc, size[0]))
        sums[i] += terms[i];
    }
  };

  void launchLambda(Queue& queue, int* result) {
    auto const kernel = [] ALPAKA_FN_ACC(Acc1D const&, int* to, unsigned value) { *to = static_cast<int>(value); };
    alpaka::enqueue(queue, alpaka::createTaskKernel<Acc1D>(WorkDiv1D{1, 1, 1}, kernel, result, 42));
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(0, 32), kernel, result, 43);
  }

  /// Holds a GPU's queue back until it is opened.
  class Gate {
  public:
    explicit Gate(Queue& queue) : queue_(queue) {
      if constexpr (!isSerial)
        alpaka::enqueue(queue, [this] {
          while (!isOpen_)
            std::this_thread::yield();
        });
    }
    Gate(Gate const&) = delete;
    ~Gate() {
      isOpen_ = true;
      alpaka::wait(queue_);
    }

  private:
    Queue& queue_;
    std::atomic<bool> isOpen_ = false;
  };
}  // namespace

template <class TAcc>
struct alpaka::trait::BlockSharedMemDynSizeBytes<Cooperate, TAcc> {
  static std::size_t getBlockSharedMemDynSizeBytes(Cooperate const&, Vec1D threads, Vec1D, int*, unsigned) {
    // It is too little on the serial back end, which gives every kernel what a GPU has.
    return sizeof(double) * threads[0];
  }
};

TEST_CASE("each range covers its indices once, whatever the grid's size") {
  Queue queue = newQueue();
  for (auto const& workDiv : {make_workdiv<Acc1D>(1, 1), make_workdiv<Acc1D>(3, 32), make_workdiv<Acc1D>(20, 64),
                              WorkDiv1D{2, isSerial ? 1 : 8, 3}})
    for (int const size : {0, 2, 96, 333}) {
      auto visits = zeros<int>(queue, size + 1);
      CHECK(failedLineOf(queue, workDiv, Visit{}, visits.data(), size) == 0);
      std::vector<int> expected(size + 1);
      for (int i = 0; i < size; ++i)
        expected[i] = i < 3 ? 5101 : 5111;
      CHECK(download(queue, visits) == expected);
    }
}

TEST_CASE("ranges cover three dimensions, of which x is the last") {
  Queue queue = newQueue();
  Vec3D const box{3, 7, 21};
  auto visits = zeros<int>(queue, box.prod());
  alpaka::exec<Acc3D>(queue, make_workdiv<Acc3D>({2, 3, 1}, {2, 2, 8}), VisitBox{}, visits.data(), box);
  std::vector<int> expected(box.prod(), 11);
  expected[0] += 6100;
  CHECK(download(queue, visits) == expected);
}

TEST_CASE("a block shares memory and barriers, and a warp votes and shuffles") {
  Queue queue = newQueue();
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(3, 128), Cooperate{}, 128) == 0);
}

TEST_CASE("atomic operations give the old value") {
  Queue queue = newQueue();
  CHECK(failedAtomic<int>(queue) == 0);
  CHECK(failedAtomic<unsigned, Blocks>(queue) == 0);
  CHECK(failedAtomic<std::int64_t, alpaka::hierarchy::Threads>(queue) == 0);
  CHECK(failedAtomic<std::uint64_t>(queue) == 0);
  CHECK(failedAtomic<float>(queue) == 0);
  CHECK(failedAtomic<double, Blocks>(queue) == 0);
}

TEST_CASE("no thread's part of a minimum, a maximum or a sum is lost") {
  Queue queue = newQueue();
  auto results = zeros<float>(queue, 3);
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(8, 64), Contend{}, results.data(), 1000);
  CHECK(download(queue, results) == std::vector<float>{-100, 899, 399500});
}

TEST_CASE("kernels have the mathematical functions") {
  Queue queue = newQueue();
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(1, 1), Compute{}, 0.5F) == 0);
}

TEST_CASE("a lambda is a kernel, and a grid of no blocks does nothing") {
  Queue queue = newQueue();
  auto result = zeros<int>(queue, 1);
  launchLambda(queue, result.data());
  CHECK(download(queue, result)[0] == 42);
}

TEST_CASE("a block of too many threads is refused, and the queue stays usable") {
  Queue queue = newQueue();
  auto ones = upload(queue, std::vector{1});
  WorkDiv1D const tooWide{1, isSerial ? 2 : 4096, 1};
  CHECK_THROWS_AS(alpaka::exec<Acc1D>(queue, tooWide, AddTo{}, ones.data(), ones.data(), 1), std::runtime_error);
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, 1), AddTo{}, ones.data(), ones.data(), 1);
  CHECK(download(queue, ones)[0] == 2);
}

TEST_CASE("a buffer that is dropped while its work is queued goes to nobody else until that has ended") {
  constexpr int size = 1000, rounds = 4;
  Queue queue = newQueue(), other = newQueue();
  auto sums = zeros<int>(queue, size);
  auto const addAndDrop = [&](int term) {
    auto onHost = make_host_buffer<int[]>(queue, size);
    auto onDevice = make_device_buffer<int[]>(queue, size);
    std::fill(onHost.begin(), onHost.end(), term);
    alpaka::memcpy(queue, onDevice, onHost);
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(4, 64), AddTo{}, onDevice.data(), sums.data(), size);
    return std::pair<void*, void*>(onHost.data(), onDevice.data());
  };

  // A driver may wait for all queues to allocate or to load a kernel. So that is done before one is held back.
  {
    std::vector<host_buffer<int[]>> onHost;
    std::vector<device_buffer<Device, int[]>> onDevice;
    for (int spare = 0; spare < 2 * rounds; ++spare) {
      onHost.push_back(make_host_buffer<int[]>(queue, size));
      onDevice.push_back(make_device_buffer<int[]>(queue, size));
    }
  }
  addAndDrop(0);
  alpaka::wait(queue);

  {
    Gate const gate(queue);
    for (int round = 1; round <= rounds; ++round) {
      auto const [droppedOnHost, droppedOnDevice] = addAndDrop(round);
      auto onHost = make_host_buffer<int[]>(queue, size);
      auto onDevice = make_device_buffer<int[]>(other, size);
      std::fill(onHost.begin(), onHost.end(), -1000);
      CHECK((isSerial || (onHost.data() != droppedOnHost && onDevice.data() != droppedOnDevice)));
    }
  }
  CHECK(download(queue, sums) == std::vector(size, 1 + 2 + 3 + 4));
}

#ifdef SEPTUM_ALPAKA_GPU
namespace {
  struct Fail {
    ALPAKA_FN_ACC void operator()(Acc1D const&, [[maybe_unused]] int const* value) const {
#ifdef SEPTUM_BACKEND_CPU
      septum::internal::faultDevice();
#else
      ALPAKA_ASSERT_ACC(*value == 1);
#endif
    }
  };
}  // namespace

TEST_CASE("after a kernel has failed, wait throws and destructors do not", "[.][fault]") {
  Queue queue = newQueue();
  Event const event{alpaka::getDev(queue)};
  auto const pinned = make_host_buffer<int>(queue), uncached = make_host_buffer<int, Platform>();
  auto const value = zeros<int>(queue, 1), own = make_device_buffer<int[]>(alpaka::getDev(queue), 1);
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, 1), Fail{}, value.data());
  CHECK_THROWS_AS(alpaka::wait(queue), std::runtime_error);
}
#endif
