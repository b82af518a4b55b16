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
}  // namespace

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
