// Behaviour of the CPU back end that needs a process of its own. test_hip_cpu.py runs each scenario by name.

#include <hip/hip_cooperative_groups.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <string_view>

namespace {
  /// Each block waits until as many blocks are running as there are, or gives up.
  __global__ void meetOtherBlocks(int* arrived, int* met, int patience) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x) && patience-- > 0) {
      usleep(1000);
    }
    atomicAdd(met, patience >= 0 ? 1 : 0);
  }

  __global__ void greet() {
    __syncthreads();
    printf("thread %u of a warp of %d\n", threadIdx.x, warpSize);
  }

  __global__ void failAssertion() { assert(threadIdx.x == 0); }
  __global__ void synchronizeGrid() { cooperative_groups::this_grid().sync(); }

  __global__ void neverEnd(int* started) {
    for (;;) {
      atomicExch(started, 1);
      __syncthreads();
    }
  }

  __global__ void noteFibers(int* onFibers) { atomicAdd(onFibers, septum::internal::onFibers() ? 1 : 0); }

  __device__ int counters[2];

  void runInArena(int threads, int patience) {
    tbb::global_control const limit(tbb::global_control::max_allowed_parallelism, 4);
    tbb::task_arena(threads).execute([patience] {
      meetOtherBlocks<<<4, 1>>>(&counters[0], &counters[1], patience);
      hipDeviceSynchronize();
    });
    printf("%d\n", counters[1]);
  }

  void useSecondDevice() {
    int* memory = nullptr;
    hipPointerAttribute_t attributes{};
    puts(hipGetErrorName(hipSetDevice(1)));
    hipMalloc(&memory, sizeof(int));
    hipPointerGetAttributes(&attributes, memory);
    hipDeviceReset();
    printf("%d %s\n", attributes.device, hipGetErrorName(hipFree(memory)));
  }

  void useStaleHandles() {
    hipStream_t stream = nullptr;
    hipEvent_t event = nullptr;
    hipStreamCreate(&stream);
    hipEventCreate(&event);
    hipStreamDestroy(stream);
    hipEventDestroy(event);
    greet<<<1, 1, 0, stream>>>();
    printf("%s %s\n", hipGetErrorName(hipPeekAtLastError()), hipGetErrorName(hipEventQuery(event)));
  }

  void greetAndWait() {
    greet<<<1, 2>>>();
    puts(hipGetErrorName(hipGetLastError()));
    hipDeviceSynchronize();
  }
}  // namespace

int main(int argc, char** argv) {
  std::string_view const scenario = argc == 2 ? argv[1] : "";
  if (scenario == "wide-arena") {
    runInArena(4, 20'000);
  } else if (scenario == "single-thread-arena") {
    runInArena(1, 10);
  } else if (scenario == "greet") {
    greetAndWait();
  } else if (scenario == "greet-at-exit") {
    atexit(greetAndWait);
    greetAndWait();
  } else if (scenario == "no-fibers") {
    noteFibers<<<8, 256>>>(counters);
    hipDeviceSynchronize();
    printf("%d\n", counters[0]);
  } else if (scenario == "second-device") {
    useSecondDevice();
  } else if (scenario == "stale-handles") {
    useStaleHandles();
  } else if (scenario == "assert") {
    failAssertion<<<1, 2>>>();
  } else if (scenario == "grid-sync") {
    synchronizeGrid<<<1, 1>>>();
  } else if (scenario == "exit-during-kernel") {
    neverEnd<<<8, 64>>>(counters);
    while (atomicAdd(counters, 0) == 0) {
      usleep(100);
    }
    return 3;
  } else {
    return 2;
  }
  return hipDeviceSynchronize();
}
