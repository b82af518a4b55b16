#include <hipcub/block/block_reduce.hpp>

#include "HeterogeneousCore/HIPRuntime/test/CubSupport.h"

namespace {
  using namespace hiptest;

  constexpr int threads = 128;

  __device__ int sumBelow(int end) { return end * (end - 1) / 2; }

  /// Associative, but not commutative.
  struct First {
    __device__ int operator()(int a, int) const { return a; }
  };
  struct RunningTotal {
    __device__ int operator()(int tile) { return (total += tile) - tile; }
    int total;
  };

  __global__ void reduceInWarps(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x), lane = static_cast<int>(hipcub::LaneId());
    __shared__ hipcub::WarpReduce<int>::TempStorage whole[threads / 32];
    int const sum = hipcub::WarpReduce<int>(whole[hipcub::WarpId()]).Sum(lane);
    EXPECT(lane != 0 || sum == sumBelow(warpSize));

    using Eight = hipcub::WarpReduce<int, 8>;
    __shared__ Eight::TempStorage storage[threads / 8];
    Eight eight(storage[rank / 8]);
    int const largest = eight.Reduce(rank, hipcub::Max()), ofThree = eight.Sum(rank, 3);
    EXPECT(rank % 8 != 0 || (largest == rank + 7 && ofThree == 3 * rank + 3));
    int const fromHead = eight.HeadSegmentedSum(1, rank % 8 == 0 || rank % 8 == 3);
    int const toTail = eight.TailSegmentedSum(1, rank % 8 == 2 || rank % 8 == 7);
    EXPECT(rank % 8 != 0 || (fromHead == 3 && toTail == 3));
    EXPECT(rank % 8 != 3 || (fromHead == 5 && toTail == 5));
  }

  __global__ void scanAndSortInWarps(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x), lane = rank % 16;
    using Scan = hipcub::WarpScan<int, 16>;
    __shared__ Scan::TempStorage storage[threads / 16];
    Scan scan(storage[rank / 16]);
    int inclusive, exclusive, total;
    scan.InclusiveSum(lane, inclusive);
    scan.ExclusiveSum(lane, exclusive, total);
    EXPECT(inclusive == sumBelow(lane + 1) && exclusive == sumBelow(lane) && total == sumBelow(16));
    scan.ExclusiveScan(lane, exclusive, 5, hipcub::Max());
    EXPECT(exclusive == max(5, lane - 1));
    int const third = scan.Broadcast(rank, 3);
    EXPECT(third == rank - lane + 3);

    using Sort = hipcub::WarpMergeSort<int, 2, 16>;
    __shared__ Sort::TempStorage sorting[threads / 16];
    int keys[2] = {lane, 16 + lane};
    Sort(sorting[rank / 16]).Sort(keys, Greater());
    EXPECT(keys[0] == 31 - 2 * lane && keys[1] == 30 - 2 * lane);
  }

  __global__ void reduceInBlock(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.y * 32 + threadIdx.x);
    using Reduce = hipcub::BlockReduce<int, 32, hipcub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>;
    __shared__ Reduce::TempStorage storage;
    int pair[2] = {rank, 1};
    int const sum = Reduce(storage).Sum(pair);
    __syncthreads();
    int const ofSome = Reduce(storage).Sum(rank, 70);
    __syncthreads();
    int const first = Reduce(storage).Reduce(rank + 9, First());
    EXPECT(rank != 0 || (sum == sumBelow(threads) + threads && ofSome == sumBelow(70) && first == 9));

    using Pair = hipcub::KeyValuePair<int, float>;
    using Best = hipcub::BlockReduce<Pair, 32, hipcub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>;
    __shared__ Best::TempStorage pairs;
    Pair const best = Best(pairs).Reduce(Pair(rank, static_cast<float>(rank % 50)), hipcub::ArgMax());
    EXPECT(rank != 0 || (best.key == 49 && best.value == 49));
  }

  __global__ void scanInBlock(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x);
    using Scan = hipcub::BlockScan<int, threads>;
    __shared__ Scan::TempStorage storage;
    int items[2] = {2 * rank, 2 * rank + 1}, value = rank, total;
    Scan(storage).ExclusiveSum(items, items, total);
    EXPECT(items[0] == sumBelow(2 * rank) && items[1] == sumBelow(2 * rank + 1) && total == sumBelow(2 * threads));
    __syncthreads();
    Scan(storage).InclusiveScan(value + 7, value, First());
    EXPECT(value == 7);
    __syncthreads();
    Scan(storage).ExclusiveScan(1, value, 100, hipcub::Sum(), total);
    EXPECT(value == 100 + rank && total == threads);
    RunningTotal before{10};
    for (int tile = 0; tile < 3; ++tile) {
      __syncthreads();
      Scan(storage).ExclusiveSum(1, value, before);
      EXPECT(value == 10 + tile * threads + rank);
    }
  }

  __global__ void sortInBlock(int* failedLine) {
    int const rank = static_cast<int>(threadIdx.x);
    using Radix = hipcub::BlockRadixSort<float, threads, 2, int>;
    using Merge = hipcub::BlockMergeSort<int, threads, 2>;
    __shared__ union {
      Radix::TempStorage radix;
      Merge::TempStorage merge;
    } storage;
    float keys[2] = {64.F - static_cast<float>(rank), 64.F - static_cast<float>(rank)};
    int values[2] = {2 * rank, 2 * rank + 1};
    Radix(storage.radix).Sort(keys, values);
    EXPECT(keys[0] == static_cast<float>(rank - 63) && values[0] == 254 - 2 * rank && values[1] == values[0] + 1);
    __syncthreads();
    Radix(storage.radix).SortDescendingBlockedToStriped(keys, values);
    EXPECT(values[0] == rank && values[1] == threads + rank);
    __syncthreads();
    Merge(storage.merge).Sort(values, Greater());
    EXPECT(values[0] == 255 - 2 * rank && values[1] == 254 - 2 * rank);
  }

  __global__ void moveTiles(int const* input, int* output, unsigned* counts, int valid) {
    using Load = hipcub::BlockLoad<int, threads, 2, hipcub::BLOCK_LOAD_TRANSPOSE>;
    using Exchange = hipcub::BlockExchange<int, threads, 2>;
    using Store = hipcub::BlockStore<int, threads, 2, hipcub::BLOCK_STORE_STRIPED>;
    using Histogram = hipcub::BlockHistogram<int, threads, 2, 4, hipcub::BLOCK_HISTO_ATOMIC>;
    __shared__ Load::TempStorage load;
    __shared__ Exchange::TempStorage exchange;
    __shared__ Store::TempStorage store;
    __shared__ Histogram::TempStorage histogram;
    int items[2], striped[2];
    Load(load).Load(input, items, valid, 3);
    Exchange(exchange).BlockedToStriped(items, striped);
    Store(store).Store(output, striped, valid + 1);
    Histogram(histogram).Histogram(items, counts);
  }
}  // namespace

TEST_CASE("hipCUB reduces in warps and their parts") { CHECK(failedLineOf(reduceInWarps, 2, threads) == 0); }

TEST_CASE("hipCUB scans and sorts in warps") { CHECK(failedLineOf(scanAndSortInWarps, 2, threads) == 0); }

TEST_CASE("hipCUB reduces in blocks") { CHECK(failedLineOf(reduceInBlock, 9, dim3(32, 4)) == 0); }

TEST_CASE("hipCUB scans in blocks, tile after tile") { CHECK(failedLineOf(scanInBlock, 9, threads) == 0); }

TEST_CASE("hipCUB sorts in blocks, stably") { CHECK(failedLineOf(sortInBlock, 3, threads) == 0); }

TEST_CASE("hipCUB loads, exchanges, stores and counts a partial tile") {
  Buffer<int> const input(tabulate(240, [](int i) { return i % 3; })), output(256);
  Buffer<unsigned> const counts(std::vector<unsigned>(4, 99));
  moveTiles<<<1, threads>>>(input, output, counts, 240);
  CHECK(output.read() == tabulate(256, [](int i) { return i < 240 ? i % 3 : i == 240 ? 3 : 0; }));
  CHECK(counts.read() == std::vector<unsigned>{80, 80, 80, 16});
}
