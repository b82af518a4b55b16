// Lanes that exchange data through volatile memory, or between fences, with no barrier.

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;

namespace lockstep {
  __device__ void sumLastWarp(int volatile* values, unsigned lane) {
    for (int distance = 32; distance > 0; distance /= 2) {
      values[lane] = values[lane] + values[lane + distance];
    }
  }

  __global__ void reduce(int* failedLine) {
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 32) {
      sumLastWarp(values, threadIdx.x);
    }
    EXPECT(threadIdx.x != 0 || values[0] == 63 * 32);
  }

  __global__ void scanPadded(int* failedLine) {
    __shared__ volatile int values[48];
    int const place = threadIdx.x + 16;
    values[threadIdx.x] = 0;
    values[place] = 1;
    for (int distance = 1; distance < 32; distance *= 2) {
      values[place] = values[place] + values[place - distance];
    }
    EXPECT(values[place] == place - 15);
  }

  /// Each step has another spelling.
  __global__ void scanThroughCasts(int* failedLine) {
    __shared__ int values[48];
    int const place = threadIdx.x + 16;
    values[threadIdx.x] = 0;
    __syncthreads();
    values[place] = 1;
    __syncthreads();
    *(int volatile*)&values[place] = *(int volatile*)&values[place] + *(int volatile*)(values + place - 1);
    *((int volatile*)values + place) = *((int volatile*)values + place) + *((int volatile*)&values[place - 2]);
    (int volatile&)values[place] = (int volatile&)values[place] + (int volatile&)values[place - 4];
    *static_cast<int volatile*>(values + place) =
        *static_cast<int volatile*>(values + place) + const_cast<int volatile&>(values[place - 8]);
    auto* const deduced = (int volatile*)values;
    deduced[place] = deduced[place] + deduced[place - 16];
    EXPECT(values[place] == place - 15);
  }

  template <class Pointer>
  __device__ void addAt(Pointer own, Pointer other) {
    *own = *own + *other;
  }

  template <class Number>
  __device__ void addTo(Number& own, Number& other) {
    own = own + other;
  }

  struct Row {
    __device__ int volatile* start() const { return cells; }
    __device__ int volatile& cell(int index) const { return cells[index]; }
    int volatile* cells;
  };

  /// Where the lanes read and write, nothing says `volatile`.
  __global__ void scanThroughCalls(int* failedLine) {
    __shared__ int values[48];
    Row const row{values};
    int const place = threadIdx.x + 16;
    row.cell(threadIdx.x) = 0;
    row.cell(place) = 1;
    addAt(row.cells + place, &row.cells[place - 1]);
    addTo(row.cells[place], row.cells[place - 2]);
    row.start()[place] = row.start()[place] + *(place - 4 + row.start());
    row.cell(place) = row.cell(place) + row.cell(place - 8);
    auto const* const other = row.start() + threadIdx.x;
    (row.cells + 16)[threadIdx.x] = (row.cells + 16)[threadIdx.x] + 1 * *other;
    EXPECT(values[place] == place - 15);
  }

  __global__ void reduceBetweenFences(int* failedLine) {
    __shared__ int values[48];
    values[threadIdx.x + 16] = 0;
    __threadfence_block();
    values[threadIdx.x] = 1;
    for (int distance = 16; distance > 0; distance /= 2) {
      __threadfence_block();
      int const other = values[threadIdx.x + distance];
      __threadfence_block();
      values[threadIdx.x] += other;
    }
    EXPECT(threadIdx.x != 0 || values[0] == 32);
  }
}  // namespace lockstep

using namespace lockstep;

TEST_CASE("a warp reduces and scans through volatile shared memory") {
  CHECK(failedLineOf(reduce, 3, 64) == 0);
  CHECK(failedLineOf(scanPadded, 3, 32) == 0);
  CHECK(failedLineOf(scanThroughCasts, 3, 32) == 0);
  CHECK(failedLineOf(scanThroughCalls, 3, 32) == 0);
}

TEST_CASE("fences order the steps of a warp's lanes") { CHECK(failedLineOf(reduceBetweenFences, 3, 32) == 0); }

// NVIDIA's GPUs do not promise that lanes come together again after a branch.
#ifndef SEPTUM_BACKEND_CUDA
namespace lockstep {
  using SharedInt = int volatile;

  __device__ int reversed(SharedInt* values) { return *(values + 31 - threadIdx.x); }

  __global__ void diverge(int* failedLine) {
    __shared__ int storage[32];
    int volatile* const values = storage;
    int const lane = threadIdx.x;
    values[lane] = lane;
    values[lane] = lane > 0 ? values[lane - 1] : -1;
    EXPECT(values[lane] == lane - 1);

    // Each lane is written in another iteration, from one that was written before.
    values[lane] = 0;
    for (int distance = 16; distance > 0; distance /= 2)
      if (lane % (2 * distance) == distance)
        values[lane] = values[lane - distance] + distance;
    EXPECT(values[lane] == lane);

    if (lane >= 16) {
      static_cast<int volatile*>(storage)[lane] = -lane;
    }
    EXPECT(reversed(storage) == (lane < 16 ? lane - 31 : 31 - lane));

    __shared__ volatile int chosen;
    if (lane == 31) {
      chosen = 7;
    }
    EXPECT(chosen == 7);
  }
}  // namespace lockstep

TEST_CASE("lanes that diverge keep in step") { CHECK(failedLineOf(diverge, 2, 32) == 0); }
#endif

// Where lanes run in lockstep, one that spins would keep the lock's holder from going on.
#ifndef SEPTUM_BACKEND_ROCM
namespace lockstep {
  __global__ void countUnderLock(int* lock, int volatile* count) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    count[0] = count[0] + 1;
    __threadfence();
    atomicExch(lock, 0);
  }

  __global__ void countInTurn(int* tickets, int volatile* served) {
    int const ticket = atomicAdd(tickets, 1);
    while (*served != ticket) {
    }
    *served = ticket + 1;
  }
}  // namespace lockstep

TEST_CASE("a lane that holds a lock is not kept waiting by those that spin") {
  Buffer<int> const lock(1), count(1), tickets(1), served(1);
  countUnderLock<<<4, 64>>>(lock, count);
  CHECK(count.read()[0] == 256);
  countInTurn<<<1, 64>>>(tickets, served);
  CHECK(served.read()[0] == 64);
}
#endif
