#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include <limits>

#include "HeterogeneousCore/HIPRuntime/test/CubSupport.h"

namespace {
  using namespace hiptest;

  __global__ void rarerGroups(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x);
    __shared__ hipcub::WarpScan<int, 8>::TempStorage ofWarps[8];
    int inclusive, exclusive;
    hipcub::WarpScan<int, 8>(ofWarps[rank / 8]).Scan(2, inclusive, exclusive, hipcub::Sum());
    EXPECT(inclusive == 2 * (rank % 8 + 1) && (rank % 8 == 0 || exclusive == inclusive - 2));

    using Exchange = hipcub::BlockExchange<int, 64, 2>;
    __shared__ Exchange::TempStorage exchange;
    int items[2], moved[2], ranks[2] = {127 - 2 * rank, 126 - 2 * rank};
    hipcub::LoadDirectStriped<64>(rank, hipcub::CountingInputIterator<int>(0), items, 100, -1);
    Exchange(exchange).StripedToBlocked(items, moved);
    EXPECT(moved[1] == (rank < 50 ? 2 * rank + 1 : -1));
    __syncthreads();
    Exchange(exchange).ScatterToBlocked(ranks, items, ranks);
    EXPECT(items[0] == 2 * rank);

    using Sort = hipcub::BlockMergeSort<int, 64, 2, int>;
    __shared__ Sort::TempStorage sort;
    Sort(sort).StableSort(items, ranks, Greater(), 10, -1);
    EXPECT(rank >= 5 || (items[0] == 9 - 2 * rank && ranks[0] == 127 - items[0]));
  }

  /// Counts warps by the constant, or by warpSize.
  template <bool byMacro>
  __global__ void defaultWarps(int* failedLine) {
    int const width = byMacro ? HIPCUB_WARP_THREADS : warpSize;
    int const warp = static_cast<int>(threadIdx.x) / width, lane = static_cast<int>(threadIdx.x) % width;
    __shared__ union {
      hipcub::WarpReduce<int>::TempStorage reduce;
      hipcub::WarpScan<int>::TempStorage scan;
      hipcub::WarpMergeSort<int, 1>::TempStorage sort;
    } storage[128 / HIPCUB_WARP_THREADS];
    int const sum = hipcub::WarpReduce<int>(storage[warp].reduce).Sum(1);
    EXPECT(lane != 0 || sum == width);
    int keys[1] = {lane};
    hipcub::WarpMergeSort<int, 1>(storage[warp].sort).Sort(keys, Greater());
    EXPECT(keys[0] == width - 1 - lane);
    if (warp == 1) {
      int before = -1;
      hipcub::WarpScan<int>(storage[warp].scan).ExclusiveSum(1, before);
      EXPECT(before == lane);
    }
  }

  __global__ void threadUtilities(int* failedLine) {
    static_assert(hipcub::Log2<1>::VALUE == 0 && hipcub::Log2<8>::VALUE == 3 && hipcub::Log2<9>::VALUE == 4);
    static_assert(hipcub::PowerOfTwo<8>::VALUE && !hipcub::PowerOfTwo<6>::VALUE);
    int const rank = static_cast<int>(threadIdx.x), lane = rank % 8;
    int3 const own = make_int3(0, 0, rank);
    EXPECT(hipcub::ShuffleUp<8>(own, 2, 0, 0xffffffff).z == (lane < 2 ? rank : rank - 2));
    EXPECT(hipcub::ShuffleDown<8>(own, 2, 7, 0xffffffff).z == (lane > 5 ? rank : rank + 2));
    EXPECT(hipcub::ShuffleIndex<8>(own, 3, 0xffffffff).z == rank - lane + 3);

    __shared__ int sums[64];
    hipcub::ThreadStore<hipcub::STORE_CG>(sums + rank, 1);
    hipcub::CTA_SYNC();
    for (int distance = 1; distance < 32; distance *= 2) {
      int const other = hipcub::ThreadLoad<hipcub::LOAD_VOLATILE>(sums + (rank ^ distance));
      hipcub::ThreadStore<hipcub::STORE_VOLATILE>(sums + rank, sums[rank] + other);
    }
    EXPECT(hipcub::ThreadLoad<hipcub::LOAD_LDG>(sums + rank) == 32);
  }

  __global__ void compareNeighbours(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x);
    using Flags = hipcub::BlockDiscontinuity<int, 64>;
    __shared__ Flags::TempStorage flags;
    int thirds[2] = {2 * rank / 3, (2 * rank + 1) / 3}, heads[2], tails[2];
    Flags(flags).FlagHeadsAndTails(heads, tails, thirds, hipcub::Inequality());
    for (int item = 0, i = 2 * rank; item < 2; ++item, ++i) {
      EXPECT(heads[item] == (i % 3 == 0) && tails[item] == (i % 3 == 2 || i == 127));
    }
    Flags(flags).FlagHeadsAndTails(heads, 0, tails, 42, thirds, hipcub::Inequality());
    EXPECT(heads[0] == (rank % 3 == 0 && rank != 0) && tails[1] == (rank % 3 == 2));
    Flags(flags).FlagTails(tails, thirds, [](int, int, int next) { return next == 10; });
    EXPECT(tails[0] == 0 && tails[1] == (rank == 4 || rank == 63));

    using Differences = hipcub::BlockAdjacentDifference<int, 64>;
    __shared__ Differences::TempStorage differences;
    int items[2] = {10 * rank + 7, 10 * rank + 10}, output[2];
    Differences(differences).SubtractRight(items, output, hipcub::Difference(), 600);
    EXPECT(output[0] == -3 && output[1] == (rank == 63 ? 40 : -7));
    Differences(differences).SubtractRightPartialTile(items, output, hipcub::Difference(), 4);
    EXPECT(output[0] == (rank < 2 ? -3 : items[0]) && output[1] == (rank == 0 ? -7 : items[1]));
    Differences(differences).SubtractLeftPartialTile(items, output, hipcub::Difference(), 3, 1);
    EXPECT(output[0] == (rank == 0 ? 6 : rank == 1 ? 7 : items[0]) && output[1] == (rank == 0 ? 3 : items[1]));
    Differences(differences).SubtractLeft(items, items, hipcub::Difference());
    EXPECT(items[0] == 7 && items[1] == 3);
  }

  template <class T>
  __global__ void sumThroughVolatile(int* failedLine) {
    static_assert(std::is_trivially_copyable_v<T>);
    __shared__ T memory[32];
    T volatile* const sums = memory;
    unsigned const lane = threadIdx.x;
    sums[lane] = T(1);
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      T const other = sums[lane ^ distance];
      T own = {};
      own = sums[lane];
      sums[lane] = own + other;
    }
    sums[lane] = sums[31 - lane];
    EXPECT(float(T(sums[lane])) == 32);
  }
}  // namespace

TEST_CASE("hipCUB's default warp is the one that the program counts by") {
  CHECK(failedLineOf(defaultWarps<true>, 2, 128) == 0);
  CHECK(failedLineOf(defaultWarps<false>, 2, 128) == 0);
}

TEST_CASE("hipCUB shuffles, loads and stores for single threads") { CHECK(failedLineOf(threadUtilities, 2, 64) == 0); }

TEST_CASE("hipCUB compares the neighbours in a block") { CHECK(failedLineOf(compareNeighbours, 2, 64) == 0); }

TEST_CASE("Volatile numbers of 16 bits are read and assigned in lockstep") {
  CHECK(failedLineOf(sumThroughVolatile<__half>, 2, 32) == 0);
  CHECK(failedLineOf(sumThroughVolatile<__hip_bfloat16>, 2, 32) == 0);
  __half_raw volatile raw = {0x3c00};
  __half volatile one = {};
  one = raw;
  CHECK(__half2float(one) == 1);
}

#ifdef __FLT16_MANT_DIG__
TEST_CASE("__half converts to and from _Float16") {
  _Float16 native = __half(1.5F);
  __half value = native;
  CHECK(float(value) == 1.5F);
  value = static_cast<_Float16>(-0.25F);
  native = value;
  CHECK(static_cast<float>(native) == -0.25F);
}
#endif

TEMPLATE_TEST_CASE("hipCUB orders numbers of 16 bits", "", __half, __hip_bfloat16, hip_bfloat16) {
  using T = TestType;
  Buffer<T> const input(std::vector<T>{T(5.F), T(2.F), T(7.F), T(-3.F), T(-1.F)}), output(5);
  Buffer<int> const offsets(Ints{0, 3, 5, 5}), counts(3);
  Buffer<hipcub::KeyValuePair<int, T>> const best(3);
  auto const floats = [&](int size) {
    auto const values = output.read();
    return std::vector<float>(values.begin(), values.begin() + size);
  };
  float const largest = std::is_same_v<T, __half> ? 65504 : 0x1.fep127F;
  RUN_CUB(DeviceReduce::Min, input.data(), output.data(), 3);
  CHECK(floats(1)[0] == 2);
  RUN_CUB(DeviceSegmentedReduce::Max, input.data(), output.data(), 3, offsets.data(), offsets.data() + 1);
  CHECK(floats(3) == std::vector<float>{7, -1, -largest});
  RUN_CUB(DeviceSegmentedReduce::ArgMin, input.data(), best.data(), 3, offsets.data(), offsets.data() + 1);
  CHECK(best.read()[0].key == 1);
  CHECK(float(best.read()[2].value) == largest);
  RUN_CUB(DeviceRadixSort::SortKeys, input.data(), output.data(), 5);
  CHECK(floats(5) == std::vector<float>{-3, -1, 2, 5, 7});
  RUN_CUB(DeviceHistogram::HistogramEven, input.data(), counts.data(), 4, -4.F, 8.F, 5);
  CHECK(counts.read() == Ints{2, 1, 2});
  // In 16 bits, -1 + 4096 would round to the start of the second bin.
  RUN_CUB(DeviceHistogram::HistogramEven, input.data(), counts.data(), 3, T(-4096.F), T(4096.F), 5);
  CHECK(counts.read() == Ints{2, 3, 2});
  RUN_CUB(DeviceHistogram::HistogramRange, input.data(), counts.data(), 4, output.data(), 5);
  CHECK(counts.read() == Ints{1, 1, 1});
}

TEST_CASE("hipCUB's rarer collectives") { CHECK(failedLineOf(rarerGroups, 2, 64) == 0); }

TEST_CASE("hipCUB's rarer reductions, and those of nothing") {
  Buffer<int> const input(Ints{5, -2, 7, -2}), output(1);
  Buffer<hipcub::KeyValuePair<int, int>> const best(1);
  RUN_CUB(DeviceReduce::Min, input.data(), output.data(), 4);
  CHECK(output.read()[0] == -2);
  RUN_CUB(DeviceReduce::Max, input.data(), output.data(), 0);
  CHECK(output.read()[0] == std::numeric_limits<int>::lowest());
  RUN_CUB(DeviceReduce::ArgMin, input.data(), best.data(), 4);
  CHECK(best.read()[0].key == 1);
  RUN_CUB(DeviceReduce::TransformReduce, input.data(), output.data(), 4, hipcub::Sum(), Square(), 0);
  CHECK(output.read()[0] == 82);
  Buffer<unsigned char> const small(std::vector<unsigned char>(3, 200));
  RUN_CUB(DeviceReduce::Sum, small.data(), output.data(), 3);
  CHECK(output.read()[0] == 600);
}

TEST_CASE("hipCUB's rarer scans and selections") {
  Buffer<int> const keys(Ints{4, 4, 9, 9}), data(Ints{1, 3, 2, 5}), output(4), unique(4), count(1);
  RUN_CUB(DeviceScan::InclusiveScan, data.data(), output.data(), hipcub::Max(), 4);
  CHECK(output.read() == Ints{1, 3, 3, 5});
  RUN_CUB(DeviceScan::ExclusiveScan, data.data(), output.data(), hipcub::Max(), 2, 4, nullptr);
  CHECK(output.read() == Ints{2, 2, 3, 3});
  RUN_CUB(DeviceScan::ExclusiveSumByKey, keys.data(), data.data(), output.data(), 4);
  CHECK(output.read() == Ints{0, 1, 0, 2});
  RUN_CUB(DeviceSelect::UniqueByKey, keys.data(), data.data(), unique.data(), output.data(), count.data(), 4);
  CHECK(firstOf(output, count) == Ints{1, 2});
  RUN_CUB(DeviceScan::InclusiveSum, data.data(), 4);
  CHECK(data.read() == Ints{1, 4, 6, 11});
  RUN_CUB(DeviceSelect::If, data.data(), count.data(), 4, IsOdd());
  CHECK(firstOf(data, count) == Ints{1, 11});
}

TEST_CASE("hipCUB's rarer sorts") {
  using Doubles = std::vector<double>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Buffer<double> const reals(Doubles{1.5, -infinity, 0, -2, infinity}), sorted(5);
  RUN_CUB(DeviceRadixSort::SortKeysDescending, reals.data(), sorted.data(), 5);
  CHECK(sorted.read() == Doubles{infinity, 1.5, 0, -2, -infinity});

  Buffer<int> const keys(Ints{3, 1, 2, 9, 8}), values(Ints{0, 1, 2, 3, 4}), output(5), offsets(Ints{0, 3, 5});
  RUN_CUB(DeviceSegmentedSort::StableSortKeys, keys.data(), output.data(), 5, 2, offsets.data(), offsets.data() + 1);
  CHECK(output.read() == Ints{1, 2, 3, 8, 9});
  RUN_CUB(DeviceMergeSort::SortPairs, keys.data(), values.data(), 5, Greater());
  CHECK(values.read() == Ints{3, 4, 0, 2, 1});
  RUN_CUB(DeviceMergeSort::StableSortKeys, output.data(), 5, Greater());
  CHECK(output.read() == keys.read());
}

TEST_CASE("hipCUB counts the channels of a region") {
  // Two rows of two pixels with two channels, and padding.
  Buffer<int> const image(Ints{0, 9, 1, 9, 7, 7, 3, 0, 3, 4, 7, 7}), first(2), second(2);
  int* histograms[] = {first, second};
  int levels[] = {3, 3}, lower[] = {0, 0}, upper[] = {4, 10};
  size_t bytes = 0;
  auto const count = [&](void* storage) {
    return hipcub::DeviceHistogram::MultiHistogramEven<2, 2>(storage, bytes, image.data(), histograms, levels, lower,
                                                             upper, 2, 2, 6 * sizeof(int));
  };
  REQUIRE_HIP(count(nullptr));
  hipcub::CachingDeviceAllocator allocator(true);
  void* storage = nullptr;
  REQUIRE_HIP(allocator.DeviceAllocate(&storage, bytes));
  REQUIRE_HIP(count(storage));
  CHECK(first.read() == Ints{2, 2});
  CHECK(second.read() == Ints{2, 2});
  bytes = 0;
  CHECK_RESULT(count(storage), hipErrorInvalidValue);
  REQUIRE_HIP(allocator.DeviceFree(storage));
}
