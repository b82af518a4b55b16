#include <algorithm>
#include <numeric>

#include "HeterogeneousCore/HIPRuntime/test/CubSupport.h"

namespace {
  using namespace hiptest;

  constexpr int size = 5000;

  /// Between -500 and 508, with repeats.
  Ints scrambled() {
    return tabulate(size, [](int i) { return i * 7919 % 1009 - 500; });
  }

  __global__ void fillWithOnes(int* values) { values[blockIdx.x] = 1; }
}  // namespace

TEST_CASE("hipCUB reduces an array, its segments and its runs") {
  Ints const values = scrambled();
  Buffer<int> const input(values), output(3), count(1);
  // NOLINTNEXTLINE(modernize-use-nullptr): programs write the null stream as 0
  RUN_CUB(DeviceReduce::Sum, input.data(), output.data(), size, 0);
  CHECK(output.read()[0] == std::accumulate(values.begin(), values.end(), 0));

  hipcub::CountingInputIterator<int> const numbers(1);
  hipcub::TransformInputIterator<int, Square, hipcub::CountingInputIterator<int>> const squares(numbers, Square());
  RUN_CUB(DeviceReduce::Reduce, squares, output.data(), 10, hipcub::Sum(), 1000);
  CHECK(output.read()[0] == 1385);

  Buffer<int> const offsets(Ints{0, 3, 3, size});
  Buffer<hipcub::KeyValuePair<int, int>> const best(3);
  RUN_CUB(DeviceSegmentedReduce::ArgMax, input.data(), best.data(), 3, offsets.data(), offsets.data() + 1);
  CHECK(best.read()[2].key == std::max_element(values.begin() + 3, values.end()) - values.begin() - 3);
  CHECK(best.read()[2].value == 508);
  RUN_CUB(DeviceSegmentedReduce::Sum, input.data(), output.data(), 2, offsets.data(), offsets.data() + 1);
  CHECK(output.read() == Ints{values[0] + values[1] + values[2], 0, 0});

  Buffer<int> const keys(Ints{4, 4, 9, 4, 4, 4}), unique(3);
  RUN_CUB(DeviceRunLengthEncode::Encode, keys.data(), unique.data(), output.data(), count.data(), 6);
  CHECK(firstOf(unique, count) == Ints{4, 9, 4});
  CHECK(output.read() == Ints{2, 1, 3});
}

TEST_CASE("hipCUB's sums of floats go on counting beyond 2^24") {
  Buffer<float> const sum(1);
  std::vector<float> values(size, 1);
  values[0] = 1 << 24;
  Buffer<float> const input(values);
  RUN_CUB(DeviceReduce::Sum, input.data(), sum.data(), size);
  CHECK(sum.read()[0] > (1 << 24) + size - 100);
}

TEST_CASE("hipCUB scans in its stream's order, in place and by key") {
  Buffer<int> const data(size), output(6);
  hipStream_t stream = nullptr;
  REQUIRE_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  size_t needed = 0;
  REQUIRE_HIP(hipcub::DeviceScan::ExclusiveSum(nullptr, needed, data.data(), data.data(), size, stream));
  Buffer<char> const scratch(needed);
  REQUIRE_HIP(hipDeviceSynchronize());
  fillWithOnes<<<size, 1, 0, stream>>>(data);
  REQUIRE_HIP(hipcub::DeviceScan::ExclusiveSum(scratch.data(), needed, data.data(), data.data(), size, stream));
  REQUIRE_HIP(hipStreamSynchronize(stream));
  REQUIRE_HIP(hipStreamDestroy(stream));
  CHECK(data.read() == tabulate(size, [](int i) { return i; }));

  Buffer<int> const keys(Ints{4, 4, 9, 4, 4, 4});
  RUN_CUB(DeviceScan::InclusiveSumByKey, keys.data(), data.data(), output.data(), 6);
  CHECK(output.read() == Ints{0, 1, 2, 3, 7, 12});
}

TEST_CASE("hipCUB sorts stably, by some bits, and in segments") {
  Ints const values = scrambled(), indices = tabulate(size, [](int i) { return i; });
  auto const orderBy = [&](auto key, int split = 0) {
    Ints order = indices;
    auto const isBefore = [&](int a, int b) { return key(values[a]) < key(values[b]); };
    std::stable_sort(order.begin(), order.begin() + split, isBefore);
    std::stable_sort(order.begin() + split, order.end(), isBefore);
    return order;
  };
  Buffer<int> const keys(values), input(indices), sorted(size), output(size), offsets(Ints{0, 100, 100, size});
  RUN_CUB(DeviceRadixSort::SortPairs, keys.data(), sorted.data(), input.data(), output.data(), size, 2, 5);
  CHECK(output.read() == orderBy([](int key) { return key & 0b11100; }));
  RUN_CUB(DeviceSegmentedRadixSort::SortPairsDescending, keys.data(), sorted.data(), input.data(), output.data(), size,
          3, offsets.data(), offsets.data() + 1);
  CHECK(output.read() == orderBy([](int key) { return -key; }, 100));

  hipcub::DoubleBuffer<int> both(keys, sorted), positions(input, output);
  RUN_CUB(DeviceRadixSort::SortPairs, both, positions, size);
  CHECK((positions.Current() == input.data() ? input : output).read() == orderBy([](int key) { return key; }));
}

TEST_CASE("hipCUB selects and partitions") {
  Buffer<int> const input(Ints{1, 1, 2, 3, 3, 4}), flags(Ints{0, 1, 1, 0, 0, 1}), output(6), count(1);
  RUN_CUB(DeviceSelect::If, input.data(), output.data(), count.data(), 6, IsOdd());
  CHECK(firstOf(output, count) == Ints{1, 1, 3, 3});
  RUN_CUB(DeviceSelect::Unique, input.data(), output.data(), count.data(), 6);
  CHECK(firstOf(output, count) == Ints{1, 2, 3, 4});
  RUN_CUB(DevicePartition::Flagged, input.data(), flags.data(), output.data(), count.data(), 6);
  CHECK(output.read() == Ints{1, 2, 4, 3, 3, 1});
}

TEST_CASE("hipCUB's histograms hold their lower edges and not their upper") {
  Buffer<float> const samples(std::vector<float>{-1, 0, 1.5, 2, 7.5, 8, 3}), edges(std::vector<float>{-1, 2, 3, 8});
  Buffer<unsigned> const counts(std::vector<unsigned>(4, 99));
  RUN_CUB(DeviceHistogram::HistogramEven, samples.data(), counts.data(), 5, 0.F, 8.F, 7);
  CHECK(counts.read() == std::vector<unsigned>{2, 2, 0, 1});
  RUN_CUB(DeviceHistogram::HistogramRange, samples.data(), counts.data(), 4, edges.data(), 7);
  CHECK(counts.read() == std::vector<unsigned>{3, 1, 2, 1});
}
