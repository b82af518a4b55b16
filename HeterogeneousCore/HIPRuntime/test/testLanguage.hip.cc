#define CATCH_CONFIG_MAIN
#include <hip/hip_cooperative_groups.h>

#include <cmath>

#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;
namespace cg = cooperative_groups;

// Outside the unnamed namespace, where clang takes an extern variable for a mistake.
template <class T>
__global__ void sum(T const* in, int size, T* sum) {
  extern __shared__ __attribute__((aligned(16))) unsigned char storage[];
  T* const partial = reinterpret_cast<T*>(storage);
  partial[threadIdx.x] = 0;
  for (auto i : septum::elements(size)) {
    partial[threadIdx.x] += in[i];
  }
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      partial[threadIdx.x] += partial[threadIdx.x + half];
    }
  }
  if (threadIdx.x == 0) {
    atomicAdd(sum, partial[0]);
  }
}

namespace {
  __device__ int rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __device__ unsigned long long wholeWarp() { return ~0ULL >> (64 - warpSize); }

  __global__ void numberThreads(int* out, bool withBarrier) {
    if (withBarrier) {
      __syncthreads();
    }
    int const block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int const thread = block * blockDim.x * blockDim.y * blockDim.z + rank();
    out[thread] += thread;
  }

  __global__ void visitElements(int* visits, int size) {
    for (auto i : septum::elements(size)) {
      atomicAdd(&visits[i], 1);
    }
  }

  __global__ void barriers(int* failedLine) {
    __shared__ int values[1024];
    int const threads = blockDim.x * blockDim.y * blockDim.z;
    for (int round = 0; round < 3; ++round) {
      values[rank()] = rank() + round + blockIdx.x;
      __syncthreads();
      EXPECT(values[threads - 1 - rank()] == threads - 1 - rank() + round + static_cast<int>(blockIdx.x));
      EXPECT(__syncthreads_count(rank() % 3 == 0) == (threads + 2) / 3);
    }
    EXPECT(__syncthreads_and(rank() < threads) && !__syncthreads_and(rank() > 0));
    EXPECT(__syncthreads_or(rank() == threads - 1) && !__syncthreads_or(0));
  }

  __global__ void earlyReturns(int* failedLine) {
    __shared__ int values[200];
    if (rank() < 70 || rank() % 2 != 0) {
      return;
    }
    values[rank()] = rank();
    __syncthreads();
    EXPECT(values[268 - rank()] == 268 - rank());
  }

  __global__ void shuffles(int* failedLine) {
    int const self = rank();
    int const lane = self % warpSize;
    EXPECT(static_cast<int>(__lane_id()) == lane);
    EXPECT(__shfl(self, 3) == self - lane + 3);
    EXPECT(__shfl(self, 9, 8) == self - lane % 8 + 1);
    EXPECT(__shfl_up(self, 2) == (lane < 2 ? self : self - 2));
    EXPECT(__shfl_down(self + 0.5, 1, 16) == (lane % 16 == 15 ? self : self + 1) + 0.5);
    EXPECT(__shfl_xor(1LL << 40 | self, 5) == (1LL << 40 | (self ^ 5)));
    int total = 1;
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
      total += __shfl_xor_sync(wholeWarp(), total, distance);
    }
    EXPECT(total == warpSize);

    __shared__ int values[128];
    values[self] = self;
    __syncwarp();
    EXPECT(values[self ^ 1] == (self ^ 1));
    __syncthreads();
    if (self < warpSize) {
      EXPECT(__shfl_down_sync(wholeWarp(), values[127 - self], 1) == 127 - (lane + 1 < warpSize ? self + 1 : self));
    }
  }

  __global__ void votes(int* failedLine) {
    static_assert(sizeof(__ballot(1)) == 8 && sizeof(__ballot_sync(1ULL, 1)) == 8 && sizeof(__activemask()) == 8);
    int const lane = rank() % warpSize;
    unsigned long long const odd = 0xaaaaaaaaaaaaaaaa & wholeWarp();
    EXPECT(__ballot(lane % 2) == odd);
    EXPECT(__any(lane == warpSize - 1) && !__any(0) && __all(1) && !__all(lane));
#if HIP_VERSION >= 60200000
    int allMatch = 0;
    EXPECT(__match_any(lane % 2) == (lane % 2 != 0 ? odd : odd >> 1));
    EXPECT(__match_all(7, &allMatch) == wholeWarp() && allMatch != 0);
#endif
    if (lane % 2 != 0) {
      EXPECT(__ballot_sync(odd, lane < 4) == 0b1010);
      EXPECT(__shfl_sync(odd, lane, 5) == 5);
    } else {
      EXPECT(__all_sync(~odd & wholeWarp(), lane % 2 == 0));
    }
    __syncwarp();
    if (lane < 5) {
      EXPECT(__activemask() == 0b11111);
    }
    EXPECT(__ballot_sync(wholeWarp(), 1) == wholeWarp());
  }

  __global__ void partialWarp(int* failedLine) { EXPECT(__ballot(1) == (rank() < 64 ? wholeWarp() : 0b111)); }

  __device__ int sumOver(cg::thread_group const& group, int* scratch) {
    scratch[group.thread_rank()] = group.thread_rank();
    group.sync();
    int total = 0;
    for (unsigned i = 0; i < group.size(); ++i) {
      total += scratch[i];
    }
    group.sync();
    return total;
  }

  __global__ void groups(int* failedLine) {
    __shared__ int scratch[128];
    cg::thread_block const block = cg::this_thread_block();
    int const self = block.thread_rank();
    EXPECT(self == rank() && block.size() == 128 && sumOver(block, scratch) == 127 * 64);
    EXPECT(sumOver(cg::tiled_partition(block, 4), scratch + self / 4 * 4) == 6);
    cg::thread_block_tile<16> const tile = cg::tiled_partition<16>(block);
    EXPECT(tile.size() == 16 && static_cast<int>(tile.thread_rank()) == self % 16);
    EXPECT(tile.shfl(self, 2) == self / 16 * 16 + 2 && tile.shfl_xor(self, 1) == (self ^ 1));
    EXPECT(tile.shfl_down(self, 3) == (self % 16 < 13 ? self + 3 : self));
    EXPECT(tile.shfl_up(self, 3) == (self % 16 < 3 ? self : self - 3));
#if HIP_VERSION >= 60200000
    EXPECT(static_cast<int>(tile.meta_group_rank()) == self / 16 && tile.meta_group_size() == 8);
    EXPECT(tile.ballot(self % 16 < 3) == 0b111 && tile.any(self == 20) == (self / 16 == 1));
#endif
#if HIP_VERSION >= 70000000
    EXPECT(static_cast<int>(cg::tiled_partition<4>(tile).meta_group_rank()) == self % 16 / 4);
#endif
    block.sync();
    if (self % 4 == 1) {
      auto const active = cg::coalesced_threads();
      EXPECT(static_cast<int>(active.size()) == warpSize / 4 && active.shfl(self, 1) == self - self % warpSize + 5);
    }
  }

  struct Totals {
    int added, subtracted, least, most, swapped, locked, lock;
    unsigned ored, anded, xored, wrapped, unwound;
    unsigned long wide;
    float real, mostReal;
    double precise;
  };

  __global__ void atomics(Totals* totals) {
    int const thread = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&totals->added, 2);
    atomicSub(&totals->subtracted, 1);
    atomicMin(&totals->least, -thread);
    atomicMax(&totals->most, thread);
    atomicOr(&totals->ored, 1U << thread % 20);
    atomicAnd(&totals->anded, ~(1U << thread % 20));
    atomicXor(&totals->xored, thread + 1U);
    atomicInc(&totals->wrapped, 999U);
    atomicDec(&totals->unwound, 999U);
    atomicAdd(&totals->wide, 1UL << 32);
    atomicAdd(&totals->real, 0.5F);
    atomicMax(&totals->mostReal, thread * 0.5F);
    atomicAdd(&totals->precise, 0.25);
    if (threadIdx.x == 0) {
      for (int seen = 0; atomicCAS(&totals->swapped, seen, seen + 1) != seen;) {
        ++seen;
      }
      while (atomicExch(&totals->lock, 1) != 0) {
      }
      __threadfence();
      int volatile& locked = totals->locked;
      locked = locked + 1;
      __threadfence();
      atomicExch(&totals->lock, 0);
    }
  }

  __device__ bool near(double value, double expected) { return fabs(value - expected) < 1e-5; }

  __global__ void arithmetic(int* failedLine) {
    int const one = blockDim.x;  // unknown to the compiler
    float const half = 0.5F * one;
    EXPECT(__popc(0xf0 * one) == 4 && __popcll(~0ULL * one) == 64 && __clz(one) == 31 && __clzll(one - 1LL) == 64);
    EXPECT(__ffs(8 * one) == 4 && __ffs(one - 1) == 0 && __ffsll(1LL * one << 40) == 41);
    EXPECT(__brev(6 * one) == 0x60000000 && __brevll(one) == 1ULL << 63);
    EXPECT(__byte_perm(0x33221100, 0x77665544, 0x7150 * one) == 0x77115500);
    EXPECT(__funnelshift_l(0x80000000, 1, one) == 3 && __funnelshift_r(2, 1, one) == 0x80000001);
    EXPECT(__mul24(-3 * one, 0x1000005) == -15 && __umulhi(1U << 31, 8 * one) == 4 && __mul64hi(-one, 5) == -1);
    EXPECT(__sad(-2, 5 * one, 10) == 17 && __hadd(3 * one, 4) == 3 && __rhadd(3 * one, 4) == 4);
    EXPECT(__float_as_int(half) == 0x3f000000 && __longlong_as_double(__double_as_longlong(half)) == 0.5);
    EXPECT(__float2int_rn(5 * half) == 2 && __float2int_ru(half) == 1 && __float2int_rd(-half) == -1);
    EXPECT(__float2int_rz(1e20F * half) == 0x7fffffff && __saturatef(3 * half) == 1);
    EXPECT(min(one, 2) == 1 && max(half, 0.25F) == half && max(2UL, 3UL * one) == 3 && abs(-half) == half);
    EXPECT(near(rsqrtf(half / 2), 2) && near(rsqrt(4.0 * one), 0.5) && near(__fdividef(1, half), 2));
    EXPECT(near(__expf(__logf(half)), 0.5) && near(__powf(half, 2), 0.25) && near(std::sqrt(half / 2), 0.5));
    EXPECT(near(sinpif(half), 1) && near(cospi(1.0 * one), -1) && near(sinpi(-1.25 * one), M_SQRT1_2));
    EXPECT(near(norm3df(2, 3, 6 * one), 7) && near(normcdf(0.0 * one), 0.5) && __fmul_rn(half, 4) == 2);
    float sine = 0, cosine = 0;
    sincosf(half, &sine, &cosine);
    EXPECT(near(sine, __sinf(half)) && near(sine * sine + cosine * cosine, 1) && isnan(sqrtf(-half)));

    static_assert(alignof(float4) == 16 && alignof(int2) == 8 && sizeof(uchar4) == 4 && sizeof(double2) == 16);
    float4 vector = make_float4(1, 2, 3, 4) * half + make_float4(1, 1, 1, 1);
    vector -= 1.0F;
    EXPECT(vector == make_float4(0.5, 1, 1.5, 2) && vector != -vector && (2 * make_int2(one, 3)).y == 6);
    assert(one == 1);
  }
}  // namespace

TEST_CASE("each thread of a three-dimensional grid runs once, with its own indices") {
  for (bool const withBarrier : {false, true}) {
    for (dim3 const block : {dim3(5, 3, 2), dim3(2, 5, 3)}) {
      Buffer<int> const out(24 * 30);
      numberThreads<<<dim3(2, 3, 4), block>>>(out, withBarrier);
      CHECK(out.read() == tabulate(24 * 30, [](int i) { return i; }));
    }
  }
}

TEST_CASE("elements(n) visits each index once, on any grid") {
  for (int const size : {-1, 0, 1, 127, 128, 129, 1000}) {
    Buffer<int> const visits(1001);
    visitElements<<<1, 1>>>(visits, size);
    visitElements<<<2, 64>>>(visits, size);
    visitElements<<<dim3(3, 2, 2), dim3(7, 2, 3)>>>(visits, size);
    CHECK(visits.read() == tabulate(1001, [size](int i) { return i < size ? 3 : 0; }));
  }
}

TEST_CASE("dynamic shared memory serves a tree reduction") {
  Buffer<int> const ints(tabulate(10'000, [](int i) { return i; })), intSum(1);
  sum<<<7, 256, 256 * sizeof(int)>>>(ints.data(), 10'000, intSum.data());
  CHECK(intSum.read()[0] == 49'995'000);
  Buffer<double> const reals(std::vector<double>(3000, 0.5)), realSum(1);
  sum<double><<<2, 1024, 1024 * sizeof(double)>>>(reals, 3000, realSum);
  CHECK(realSum.read()[0] == 1500);
}

TEST_CASE("barriers hold in blocks of any shape, and do not wait for threads that have returned") {
  for (dim3 const block : {dim3(1), dim3(33), dim3(7, 5, 3), dim3(1024)}) {
    CHECK(failedLineOf(barriers, 5, block) == 0);
  }
  CHECK(failedLineOf(earlyReturns, 3, 200) == 0);
}

TEST_CASE("shuffles and votes work within a warp") {
  CHECK(failedLineOf(shuffles, 3, dim3(16, 8)) == 0);
  CHECK(failedLineOf(votes, 3, 128) == 0);
  CHECK(failedLineOf(partialWarp, 2, 67) == 0);
}

TEST_CASE("blocks, tiles and coalesced threads are groups") { CHECK(failedLineOf(groups, 2, dim3(32, 4)) == 0); }

TEST_CASE("atomics and fences lose no update") {
  Totals start{};
  start.anded = ~0U;
  Buffer<Totals> const buffer(std::vector<Totals>{start});
  atomics<<<64, 64>>>(buffer);
  Totals const totals = buffer.read()[0];
  CHECK(Ints{totals.added, totals.subtracted, totals.least, totals.most, totals.locked} ==
        Ints{8192, -4096, -4095, 4095, 64});
  CHECK(std::vector{totals.ored, totals.anded, totals.xored, totals.wrapped, totals.unwound} ==
        std::vector{0xfffffU, 0xfff00000U, 4096U, 96U, 904U});
  CHECK(totals.swapped == 64);
  CHECK(totals.wide == 1UL << 44);
  CHECK(std::vector<double>{totals.real, totals.mostReal, totals.precise} == std::vector<double>{2048, 2047.5, 1024});
}

TEST_CASE("maths, bit and vector functions give HIP's values") { CHECK(failedLineOf(arithmetic, 1, 1) == 0); }
