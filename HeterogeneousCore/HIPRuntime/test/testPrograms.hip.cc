// Small whole programs, written as HIP's users write them.

#include <hip/hip_cooperative_groups.h>

#include "FWCore/Random/interface/RandomEngine.h"
#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;
namespace cg = cooperative_groups;

namespace programs {
  template <int side = 16>
  __global__ void transpose(int* out, int const* in, int width) {
    __shared__ int tile[side][side + 1];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * side + threadIdx.y) * width + blockIdx.x * side + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * side + threadIdx.y) * width + blockIdx.y * side + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
  }

  constexpr int bins = 100;
  __constant__ int binWidth;

  __global__ void histogram(int const* values, int size, int* counts) {
    __shared__ int local[bins];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
      local[bin] = 0;
    }
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
      atomicAdd(&local[values[i] / binWidth], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
      atomicAdd(&counts[bin], local[bin]);
    }
  }

  __device__ int sumOfLanes(int value, int width) {
    for (int distance = width / 2; distance > 0; distance /= 2) {
      value += __shfl_xor(value, distance, width);
    }
    return value;
  }

  __device__ unsigned blocksDone = 0;

  /// The block that ends last adds up the sums of all.
  __global__ void sumInOnePass(int const* in, int volatile* partial, int* total) {
    __shared__ int ofBlock;
    if (threadIdx.x == 0) {
      ofBlock = 0;
    }
    __syncthreads();
    int const ofWarp = sumOfLanes(in[blockIdx.x * blockDim.x + threadIdx.x], warpSize);
    if (threadIdx.x % warpSize == 0) {
      atomicAdd(&ofBlock, ofWarp);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      partial[blockIdx.x] = ofBlock;
      __threadfence();
      if (atomicInc(&blocksDone, gridDim.x - 1) == gridDim.x - 1) {
        for (unsigned block = 0; block < gridDim.x; ++block) {
          *total += partial[block];
        }
      }
    }
  }

  __global__ void stepVectors(int* out) {
    int2 pair = make_int2(1, 5);
    out[0] = (pair++).y;
    out[1] = (++pair).y;
    out[2] = (pair--).x;
    out[3] = (--pair).x;
  }
}  // namespace programs

using namespace programs;

TEST_CASE("a matrix is transposed through shared tiles, and back") {
  Ints const matrix = tabulate(64 * 64, [](int i) { return i; });
  Buffer<int> const in(matrix), out(matrix.size()), back(matrix.size());
  transpose<<<dim3(4, 4), dim3(16, 16)>>>(out, in, 64);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(transpose<8>), dim3(8, 8), dim3(8, 8), 0, 0, back, out, 64);
  CHECK(out.read() == tabulate(64 * 64, [](int i) { return i % 64 * 64 + i / 64; }));
  CHECK(back.read() == matrix);
}

TEST_CASE("a histogram is filled in shared memory, with its bins' width in constant memory") {
  Buffer<int> const values(tabulate(7 * bins, [](int i) { return i; })), counts(bins);
  int const width = 7;
  REQUIRE_HIP(hipMemcpyToSymbol(HIP_SYMBOL(binWidth), &width, sizeof(width)));
  histogram<<<3, 48>>>(values, 7 * bins, counts);
  CHECK(counts.read() == Ints(bins, 7));
}

TEST_CASE("shuffles, a fence and a counter of blocks make a sum in one launch") {
  Buffer<int> const in(tabulate(40 * 128, [](int i) { return i; })), partial(40), total(1);
  sumInOnePass<<<40, 128>>>(in, partial, total);
  CHECK(total.read()[0] == 20 * 128 * (40 * 128 - 1));
}

TEST_CASE("vectors are incremented and decremented") {
  Buffer<int> const out(4);
  stepVectors<<<1, 1>>>(out);
  CHECK(out.read() == Ints{5, 7, 3, 1});
}

// NVIDIA's GPUs do not promise that lanes come together again after a branch.
#ifndef SEPTUM_BACKEND_CUDA
namespace programs {
  /// Gives the calling lanes consecutive numbers, with one atomic addition for all.
  __device__ int takeNumber(int* next) {
    unsigned long long const lanes = __ballot(1);
    int const place = __popcll(lanes & ((1ULL << __lane_id()) - 1));
    int const first = place == 0 ? atomicAdd(next, static_cast<int>(__popcll(lanes))) : 0;
    return __shfl(first, __ffsll(lanes) - 1) + place;
  }

  __global__ void diverge(int* out, int* next) {
    int const lane = threadIdx.x;
    int value = 0;
    for (int i = lane; i < warpSize + 8; i += warpSize) {
      value += __any(1);
    }
    out[0] = sumOfLanes(value, warpSize);

    out[1] = sumOfLanes(lane % 2 != 0 ? takeNumber(next) : 0, warpSize);

    value = lane < 4 ? takeNumber(next + 1) : 0;
    out[2] = __popcll(__ballot(value != 2));

    value = lane < 8 ? sumOfLanes(1, 8) : 0;
    out[3] = __popcll(__ballot(value != 8));

    if (lane < 3) {
      value = __popcll(__ballot(1));
    } else {
      value = __all(1);
    }
    out[4] = sumOfLanes(value, warpSize);
  }
}  // namespace programs

TEST_CASE("lanes that diverged come together again, in or after a helper function") {
  int const lanes = device().warpSize;
  Buffer<int> const out(5), next(2);
  diverge<<<1, lanes>>>(out, next);
  CHECK(out.read() == Ints{lanes + 8, lanes / 2 * (lanes / 2 - 1) / 2, lanes - 1, lanes - 8, lanes + 6});
}
#endif

namespace programs {
  __host__ __device__ void draw(septum::RandomEngine random, double* numbers) {
    numbers[0] = random();
    numbers[1] = random.flat();
    numbers[2] = random.flatFloat();
    numbers[3] = random.gauss(10, 2);
  }

  __global__ void drawInEachThread(septum::RandomEngine random, double* numbers) {
    draw(random.substream(threadIdx.x), numbers + size_t{4} * threadIdx.x);
  }
}  // namespace programs

TEST_CASE("a kernel draws the random numbers that the host does") {
  septum::RandomEngine const random(42, 7);
  Buffer<double> const numbers(size_t{4} * 100);
  programs::drawInEachThread<<<1, 100>>>(random, numbers);
  auto const drawn = numbers.read();
  for (size_t thread = 0; thread < 100; ++thread) {
    std::vector<double> expected(4);
    programs::draw(random.substream(thread), expected.data());
    CHECK(std::equal(&expected[0], &expected[3], &drawn[4 * thread]));
    CHECK(std::abs(drawn[4 * thread + 3] - expected[3]) < 1e-12);
  }
}

namespace programs {
  /// Each element builds on the one that its thread took before.
  __global__ void addPrevious(int* __restrict__ values, int size) {
    int const start = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
    for (int i = start; i < size; i += stride) {
      values[i] = i < stride ? 1 : values[i - stride] + 1;
    }
  }

  __global__ void countOwn(int* values, int size) {
    int taken = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
      values[i] = ++taken;
    }
  }
}  // namespace programs

TEST_CASE("a thread of a grid-stride loop keeps its order and its state") {
  constexpr int size = 100003;
  for (auto* const kernel : {addPrevious, countOwn}) {
    Buffer<int> const values(size);
    kernel<<<37, 96>>>(values, size);
    CHECK(values.read() == tabulate(size, [](int i) { return 1 + i / (37 * 96); }));
  }
}

#if HIP_VERSION >= 60400000
namespace programs {
  __global__ void partition(int* out, float* reals) {
    auto const tile = cg::tiled_partition<16>(cg::this_thread_block());
    auto const side = cg::binary_partition(tile, tile.thread_rank() < 5);
    out[threadIdx.x] = 100 * side.size() + side.shfl(threadIdx.x, 1);
    unsafeAtomicAdd(&reals[0], 1.0F);
    unsafeAtomicMax(&reals[1], 1.0F * threadIdx.x);
    safeAtomicMin(&reals[2], -1.0F * threadIdx.x);
  }
}  // namespace programs

TEST_CASE("the spellings of later versions of HIP work") {
  int rate = 0;
  REQUIRE_HIP(hipDeviceGetAttribute(&rate, hipDeviceAttributeWallClockRate, 0));
  CHECK(rate > 0);
  int *pinned = nullptr, *mapped = nullptr;
  REQUIRE_HIP(hipHostMalloc(&pinned, 32 * sizeof(int), hipHostMallocMapped));
  REQUIRE_HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&mapped), pinned, 0));
  Buffer<float> const reals(3);
  partition<<<1, 32, 0, hipStreamLegacy>>>(mapped, reals);
  CHECK(reals.read() == std::vector<float>{32, 31, -31});
  CHECK(Ints(pinned, pinned + 32) == tabulate(32, [](int i) { return (i % 16 < 5 ? 501 : 1106) + i / 16 * 16; }));
  REQUIRE_HIP(hipHostFree(pinned));
}
#endif
