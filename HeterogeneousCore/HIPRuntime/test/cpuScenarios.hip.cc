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

  __global__ void shuffleInBranch(unsigned long long mask) {
    if (threadIdx.x < 4) {
      __shfl_sync(mask, 1, 0);
    }
  }

  __global__ void assumeWideWarps(std::string_view how) {
    if (how == "width" || how == "odd-width") {
      __shfl_xor(1, 1, how == "width" ? 64 : 24);
    } else if (how == "sync-width") {
      __shfl_sync(~0ULL, 1, 0, 64);
    } else if (how == "down") {
      __shfl_down(1, 32);
    } else if (how == "xor") {
      __shfl_xor_sync(~0ULL, 1, 32);
    } else if (how == "mask") {
      __syncwarp(0xffffffffULL << (threadIdx.x & 32));
    } else if (how == "tile") {
      cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
    } else {
      __shfl(1, 32);
      __shfl_up(1, 32);
      __shfl_down(1, 32, 32);
    }
  }

  template <int threads>
  __global__ void __launch_bounds__(threads, 2) bounded() {}

  void exceedLimits() {
    for (unsigned const threads : {64, 65}) {
      bounded<64><<<1, threads>>>();
      puts(hipGetErrorName(hipGetLastError()));
    }
  }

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

  __global__ void store(int* to, int value) { *to = value; }
  __global__ void copy(int* to, int const* from) { *to = *from; }

  __global__ void readSharedMemory(int* to) {
    extern __shared__ int shared[];  // NOLINT(modernize-avoid-c-arrays)
    *to = shared[0];
    shared[0] = 7;
  }

  /// Each line is a value, read first with a mistake and then without. It is 7 if the mistake did not show.
  void makeMistakes() {
    hipStream_t first = nullptr, second = nullptr;
    hipEvent_t event = nullptr;
    hipStreamCreate(&first);
    hipStreamCreate(&second);
    hipEventCreate(&event);
    auto const fresh = [] {
      int* memory = nullptr;
      hipHostMalloc(&memory, sizeof(int));
      return memory;
    };
    auto const attempt = [](char const* name, auto result) {
      int const careless = result(false);
      hipDeviceSynchronize();
      printf("%s: %d %d\n", name, careless, result(true));
    };
    attempt("host does not wait", [&](bool careful) {
      int* const value = fresh();
      store<<<1, 1, 0, first>>>(value, 7);
      usleep(20'000);
      hipStreamSynchronize(careful ? first : second);
      return *value;
    });
    attempt("event is recorded too early", [&](bool careful) {
      int* const value = fresh();
      store<<<1, 1, 0, first>>>(fresh(), 7);
      hipEventRecord(event, first);
      store<<<1, 1, 0, first>>>(value, 7);
      if (careful) {
        hipEventRecord(event, first);
      }
      while (hipEventQuery(event) == hipErrorNotReady) {
        usleep(5000);
      }
      return *value;
    });
    for (bool const swapped : {false, true}) {
      attempt("stream does not wait", [&](bool careful) {
        int *const value = fresh(), *const result = fresh();
        store<<<1, 1, 0, swapped ? second : first>>>(value, 7);
        hipEventRecord(event, swapped ? second : first);
        if (careful) {
          hipStreamWaitEvent(swapped ? first : second, event, 0);
        }
        copy<<<1, 1, 0, swapped ? first : second>>>(result, value);
        hipDeviceSynchronize();
        return *result;
      });
    }
    attempt("pinned source is reused", [&](bool careful) {
      int *const source = fresh(), *const result = fresh();
      *source = 7;
      hipMemcpyAsync(result, source, sizeof(int), hipMemcpyDefault, first);
      hipStreamSynchronize(careful ? first : second);
      *source = -1;
      hipStreamSynchronize(first);
      return *result;
    });
    attempt("shared memory is not set", [&](bool careful) {
      int* const result = fresh();
      readSharedMemory<<<2, 1, sizeof(int), first>>>(result);
      if (careful) {
        store<<<1, 1, 0, first>>>(result, 7);
      }
      hipStreamSynchronize(first);
      return *result;
    });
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
  } else if (scenario == "cores") {
    int cores = 0;
    hipDeviceGetAttribute(&cores, hipDeviceAttributeMultiprocessorCount, 0);
    printf("%d\n", cores);
  } else if (scenario == "second-device") {
    useSecondDevice();
  } else if (scenario == "stale-handles") {
    useStaleHandles();
  } else if (scenario == "mistakes") {
    makeMistakes();
  } else if (scenario == "exact-mask" || scenario == "wide-mask") {
    shuffleInBranch<<<1, 32>>>(scenario == "exact-mask" ? 0xf : 0xff);
  } else if (scenario.starts_with("lanes-")) {
    assumeWideWarps<<<1, 64>>>(scenario.substr(6));
  } else if (scenario == "bounds") {
    exceedLimits();
  } else if (scenario == "huge-grid") {
    greet<<<1 << 22, 1 << 10>>>();
    puts(hipGetErrorName(hipGetLastError()));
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
