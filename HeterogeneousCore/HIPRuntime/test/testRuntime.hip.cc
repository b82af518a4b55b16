#define CATCH_CONFIG_MAIN
#include <atomic>
#include <chrono>
#include <thread>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace hiptest;

__constant__ int constantTable[4];
__device__ int deviceCounter = 5;

namespace {
  __global__ void appendDigit(int* number, int digit) { *number = *number * 10 + digit; }
  __global__ void sumTable() { atomicAdd(&deviceCounter, constantTable[threadIdx.x]); }

  /// Polls, so that it shows progress without any help from a wait. Gives up rather than hang.
  template <class Condition>
  bool eventually(Condition condition) {
    for (int attempt = 0; attempt < 300'000 && !condition(); ++attempt) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return condition();
  }

  class Stream {
  public:
    explicit Stream(unsigned flags = hipStreamDefault) { REQUIRE_HIP(hipStreamCreateWithFlags(&stream_, flags)); }
    Stream(Stream const&) = delete;
    ~Stream() { static_cast<void>(hipStreamDestroy(stream_)); }
    operator hipStream_t() const { return stream_; }

  private:
    hipStream_t stream_ = nullptr;
  };

  /// Holds a stream up until it is opened.
  class Gate {
  public:
    explicit Gate(hipStream_t stream) : stream_(stream) {
      // A driver that loads a kernel at its first use may wait for the whole device then.
      hipFuncAttributes attributes{};
      REQUIRE_HIP(hipFuncGetAttributes(&attributes, reinterpret_cast<void const*>(appendDigit)));
      auto const wait = [](void* gate) { eventually([gate] { return static_cast<Gate*>(gate)->open_.load(); }); };
      REQUIRE_HIP(hipLaunchHostFunc(stream, wait, this));
    }
    Gate(Gate const&) = delete;
    ~Gate() {
      open();
      static_cast<void>(hipStreamSynchronize(stream_));
    }
    void open() { open_ = true; }

  private:
    hipStream_t stream_;
    std::atomic<bool> open_ = false;
  };
}  // namespace

TEST_CASE("a memory pool serves its allocations and keeps their accounts") {
  hipMemPool_t byDefault = nullptr, pool = nullptr, current = nullptr;
  hipMemPoolProps properties{};
  CHECK_RESULT(hipMemPoolCreate(&pool, &properties), hipErrorInvalidValue);
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  REQUIRE_HIP(hipMemPoolCreate(&pool, &properties));
  REQUIRE_HIP(hipDeviceGetDefaultMemPool(&byDefault, 0));
  auto const attribute = [pool](hipMemPoolAttr which) {
    uint64_t value = 1;
    REQUIRE_HIP(hipMemPoolGetAttribute(pool, which, &value));
    return value;
  };
  uint64_t threshold = 1 << 20;
  REQUIRE_HIP(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
  CHECK(attribute(hipMemPoolAttrReleaseThreshold) == threshold);
  CHECK_RESULT(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemHigh, &threshold), hipErrorInvalidValue);
  hipMemAccessFlags access{};
  REQUIRE_HIP(hipMemPoolGetAccess(&access, pool, &properties.location));
  CHECK(access == hipMemAccessFlagsProtReadWrite);

  int *named = nullptr, *implied = nullptr, value = 0;
  REQUIRE_HIP(hipMallocFromPoolAsync(&named, 4096, pool, nullptr));
  REQUIRE_HIP(hipDeviceSetMemPool(0, pool));
  REQUIRE_HIP(hipMallocAsync(&implied, 4096, nullptr));
  REQUIRE_HIP(hipMemsetD32Async(named, 7, 1, nullptr));
  REQUIRE_HIP(hipMemcpy(&value, named, sizeof(int), hipMemcpyDeviceToHost));
  CHECK(value == 7);
  CHECK(attribute(hipMemPoolAttrUsedMemCurrent) == 8192);
  REQUIRE_HIP(hipFreeAsync(named, nullptr));
  REQUIRE_HIP(hipFreeAsync(implied, nullptr));
  REQUIRE_HIP(hipDeviceSynchronize());
  REQUIRE_HIP(hipMemPoolTrimTo(pool, 0));
  CHECK(attribute(hipMemPoolAttrReservedMemCurrent) == 0);
  CHECK(attribute(hipMemPoolAttrUsedMemHigh) == 8192);

  REQUIRE_HIP(hipMemPoolDestroy(pool));
  REQUIRE_HIP(hipDeviceGetMemPool(&current, 0));
  CHECK(current == byDefault);
  CHECK_RESULT(hipMemPoolDestroy(byDefault), hipErrorInvalidValue);
}

TEST_CASE("many threads may make their first call at once, each with a stream and a last error of its own") {
  std::atomic<int> correct = 0;
  std::vector<std::thread> threads;
  for (int digit = 1; digit <= 8; ++digit) {
    threads.emplace_back([&correct, digit] {
      int* number = nullptr;
      int result = 0;
      bool ok = hipMalloc(&number, sizeof(int)) == hipSuccess;
      ok = ok && hipMemsetAsync(number, 0, sizeof(int), hipStreamPerThread) == hipSuccess;
      for (int i = 0; ok && i < 3; ++i) {
        appendDigit<<<1, 1, 0, hipStreamPerThread>>>(number, digit);
      }
      ok = ok && hipMemcpy(&result, number, sizeof(int), hipMemcpyDeviceToHost) == hipSuccess;
      ok = ok && hipFree(number) == hipSuccess && hipGetLastError() == hipSuccess && hipSetDevice(-1) != hipSuccess;
      correct += ok && result == 111 * digit ? 1 : 0;
    });
  }
  for (auto& thread : threads) {
    thread.join();
  }
  CHECK(correct == 8);
  CHECK(hipGetLastError() == hipSuccess);
}

TEST_CASE("a device's attributes agree with its properties") {
  auto const properties = device();
  printf("%s on the back end %s, with warps of %d\n", properties.name, septum::backendName().data(),
         properties.warpSize);
  auto const attribute = [](hipDeviceAttribute_t which) {
    int value = -1;
    REQUIRE_HIP(hipDeviceGetAttribute(&value, which, 0));
    return value;
  };
  CHECK((properties.warpSize == 32 || properties.warpSize == 64));
  CHECK(attribute(hipDeviceAttributeWarpSize) == properties.warpSize);
  CHECK(attribute(hipDeviceAttributeMaxBlockDimZ) == properties.maxThreadsDim[2]);
  CHECK(attribute(hipDeviceAttributeMaxGridDimY) == properties.maxGridSize[1]);
  CHECK(attribute(hipDeviceAttributeMultiprocessorCount) == properties.multiProcessorCount);
  CHECK(attribute(hipDeviceAttributeMaxThreadsPerBlock) == 1024);
  CHECK(attribute(hipDeviceAttributeCooperativeLaunch) == 1);
  int count = 0;
  REQUIRE_HIP(hipGetDeviceCount(&count));
  CHECK_RESULT(hipSetDevice(count), hipErrorInvalidDevice);
  CHECK_RESULT(hipGetDeviceCount(nullptr), hipErrorInvalidValue);
}

TEST_CASE("the last error stays, through later successes, until it is read") {
  CHECK(hipSetDevice(-1) == hipErrorInvalidDevice);
  CHECK(hipDeviceSynchronize() == hipSuccess);
  CHECK(hipPeekAtLastError() == hipErrorInvalidDevice);
  CHECK(hipGetLastError() == hipErrorInvalidDevice);
  CHECK(hipGetLastError() == hipSuccess);
  appendDigit<<<0, 1>>>(nullptr, 0);
  CHECK(hipDeviceSynchronize() == hipSuccess);
  CHECK(hipPeekAtLastError() == hipErrorInvalidConfiguration);
  CHECK(hipGetLastError() == hipErrorInvalidConfiguration);
  appendDigit<<<1, dim3(64, 32)>>>(nullptr, 0);
  CHECK_RESULT(hipGetLastError(), hipErrorInvalidConfiguration);
  CHECK(std::string(hipGetErrorName(hipErrorOutOfMemory)) == "hipErrorOutOfMemory");
}

TEST_CASE("wrong allocations and copies are refused") {
  int host[4] = {};
  int* pointer = host;
  REQUIRE_HIP(hipMalloc(&pointer, 0));
  CHECK(pointer == nullptr);
  REQUIRE_HIP(hipFree(nullptr));
  CHECK_RESULT(hipMalloc(&pointer, size_t{1} << 60), hipErrorOutOfMemory);
  CHECK_RESULT(hipMalloc(static_cast<void**>(nullptr), 4), hipErrorInvalidValue);
  CHECK_RESULT(hipFree(host), hipErrorInvalidValue);
  CHECK_RESULT(hipHostUnregister(host), hipErrorHostMemoryNotRegistered);
  Buffer<int> const buffer(2);
  CHECK_RESULT(hipMemcpy(nullptr, host, 4, hipMemcpyHostToDevice), hipErrorInvalidValue);
  CHECK_RESULT(hipMemcpy(buffer, host, 16, hipMemcpyHostToDevice), hipErrorInvalidValue);
  CHECK_RESULT(hipMemset(buffer, 0, size_t{1} << 30), hipErrorInvalidValue);
  CHECK_RESULT(hipMemcpy(buffer, host, 4, static_cast<hipMemcpyKind>(7)), hipErrorInvalidMemcpyDirection);
  CHECK_RESULT(hipMemcpy2D(buffer, 2, host, 4, 4, 2, hipMemcpyHostToDevice), hipErrorInvalidPitchValue);
  REQUIRE_HIP(hipMemcpy(nullptr, nullptr, 0, hipMemcpyDefault));
}

TEST_CASE("kernels reach pinned, registered, managed and stream-ordered memory") {
  int *pinned = nullptr, *managed = nullptr, *ordered = nullptr;
  Ints own(4096, 3);
  void* registered = nullptr;
  Stream const stream;
  REQUIRE_HIP(hipHostMalloc(&pinned, sizeof(int)));
  REQUIRE_HIP(hipMallocManaged(&managed, sizeof(int)));
  REQUIRE_HIP(hipMallocAsync(&ordered, sizeof(int), stream));
  REQUIRE_HIP(hipHostRegister(own.data(), own.size() * sizeof(int), hipHostRegisterMapped));
  REQUIRE_HIP(hipHostGetDevicePointer(&registered, own.data(), 0));
  *pinned = 1;
  *managed = 2;
  REQUIRE_HIP(hipMemPrefetchAsync(managed, sizeof(int), 0, stream));
  REQUIRE_HIP(hipMemsetD32Async(ordered, 4, 1, stream));
  for (int* const number : {pinned, managed, static_cast<int*>(registered), ordered}) {
    appendDigit<<<1, 1, 0, stream>>>(number, 9);
  }
  REQUIRE_HIP(hipMemcpyAsync(&own[1], ordered, sizeof(int), hipMemcpyDefault, stream));
  REQUIRE_HIP(hipFreeAsync(ordered, stream));
  REQUIRE_HIP(hipStreamSynchronize(stream));
  CHECK(Ints{*pinned, *managed, own[0], own[1]} == Ints{19, 29, 39, 49});

  hipPointerAttribute_t attributes{};
  REQUIRE_HIP(hipPointerGetAttributes(&attributes, managed));
  CHECK(attributes.isManaged != 0);
  REQUIRE_HIP(hipPointerGetAttributes(&attributes, &own[7]));
  CHECK(attributes.hostPointer == &own[7]);
  REQUIRE_HIP(hipHostUnregister(own.data()));
  REQUIRE_HIP(hipFree(managed));
  REQUIRE_HIP(hipHostFree(pinned));
}

TEST_CASE("sets and pitched copies touch only what they name") {
  Buffer<int> const words(9);
  REQUIRE_HIP(hipMemsetD32(words.data() + 1, 70'000, 5));
  REQUIRE_HIP(hipMemsetD16(words.data() + 6, 1, 3));
  CHECK(words.read() == Ints{0, 70'000, 70'000, 70'000, 70'000, 70'000, 0x10001, 1, 0});

  hipPitchedPtr volume{};
  REQUIRE_HIP(hipMalloc3D(&volume, make_hipExtent(3, 2, 2)));
  REQUIRE_HIP(hipMemset3D(volume, '.', make_hipExtent(3, 2, 2)));
  REQUIRE_HIP(hipMemcpy2D(volume.ptr, volume.pitch, "ab-cd-", 3, 2, 2, hipMemcpyHostToDevice));
  REQUIRE_HIP(hipMemset2D(static_cast<char*>(volume.ptr) + 2 * volume.pitch, volume.pitch, '#', 1, 2));
  std::string text(12, ' ');
  hipMemcpy3DParms copy{};
  copy.srcPtr = volume;
  copy.dstPtr = make_hipPitchedPtr(text.data(), 3, 3, 2);
  copy.extent = make_hipExtent(3, 2, 2);
  copy.kind = hipMemcpyDeviceToHost;
  REQUIRE_HIP(hipMemcpy3D(&copy));
  CHECK(text == "ab.cd.#..#..");
  REQUIRE_HIP(hipFree(volume.ptr));
}

TEST_CASE("symbols are copied within their size") {
  int const values[] = {1, 20, 300};
  REQUIRE_HIP(hipMemcpyToSymbol(HIP_SYMBOL(constantTable), values, sizeof(values), sizeof(int)));
  CHECK_RESULT(hipMemcpyToSymbol(constantTable, values, sizeof(values), 2 * sizeof(int)), hipErrorInvalidValue);
  sumTable<<<1, 4>>>();
  int sum = 0;
  REQUIRE_HIP(hipMemcpyFromSymbol(&sum, HIP_SYMBOL(deviceCounter), sizeof(int)));
  CHECK(sum == 326);

  size_t size = 0;
  void* address = nullptr;
  REQUIRE_HIP(hipGetSymbolSize(&size, HIP_SYMBOL(constantTable)));
  CHECK(size == 4 * sizeof(int));
  REQUIRE_HIP(hipGetSymbolAddress(&address, HIP_SYMBOL(deviceCounter)));
  appendDigit<<<1, 1>>>(static_cast<int*>(address), 7);
  REQUIRE_HIP(hipMemcpyFromSymbol(&sum, deviceCounter, sizeof(int)));
  CHECK(sum == 3267);
  CHECK_RESULT(hipMemcpyFromSymbol(&sum, &deviceCounter, sizeof(int)), hipErrorInvalidSymbol);
}

TEST_CASE("the null stream and blocking streams wait for each other, and a non-blocking stream for neither") {
  Buffer<int> const numbers(2);
  Stream const first, second, independent(hipStreamNonBlocking);
  Gate gate(first);
  appendDigit<<<1, 1, 0, first>>>(numbers, 1);
  appendDigit<<<1, 1>>>(numbers, 2);
  appendDigit<<<1, 1, 0, second>>>(numbers, 3);
  appendDigit<<<1, 1, 0, independent>>>(numbers.data() + 1, 4);
  CHECK(eventually([&] { return hipStreamQuery(independent) == hipSuccess; }));
  CHECK(hipStreamQuery(second) == hipErrorNotReady);
  CHECK(hipStreamQuery(nullptr) == hipErrorNotReady);
  CHECK(hipGetLastError() == hipSuccess);
  gate.open();
  CHECK(numbers.read() == Ints{123, 4});
}

TEST_CASE("an event orders streams, as of its last recording, and measures time") {
  Buffer<int> const number(1);
  Stream const first(hipStreamNonBlocking), second(hipStreamNonBlocking);
  hipEvent_t start = nullptr, stop = nullptr, untimed = nullptr;
  float milliseconds = -1;
  REQUIRE_HIP(hipEventCreate(&start));
  REQUIRE_HIP(hipEventCreateWithFlags(&stop, hipEventBlockingSync));
  REQUIRE_HIP(hipEventCreateWithFlags(&untimed, hipEventDisableTiming));
  REQUIRE_HIP(hipEventQuery(stop));
  CHECK_RESULT(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);

  REQUIRE_HIP(hipEventRecord(start, first));
  Gate gate(first);
  appendDigit<<<1, 1, 0, first>>>(number, 1);
  REQUIRE_HIP(hipEventRecord(untimed, first));
  REQUIRE_HIP(hipStreamWaitEvent(second, untimed, 0));
  REQUIRE_HIP(hipEventRecord(untimed, nullptr));
  appendDigit<<<1, 1, 0, second>>>(number, 2);
  REQUIRE_HIP(hipEventRecord(stop, second));
  CHECK_RESULT(hipEventQuery(stop), hipErrorNotReady);
  CHECK_RESULT(hipEventElapsedTime(&milliseconds, start, stop), hipErrorNotReady);
  gate.open();
  REQUIRE_HIP(hipEventSynchronize(stop));
  CHECK(number.read() == Ints{12});
  REQUIRE_HIP(hipEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds > 0);
  CHECK_RESULT(hipEventElapsedTime(&milliseconds, start, untimed), hipErrorInvalidHandle);
  for (hipEvent_t const event : {start, stop, untimed}) {
    REQUIRE_HIP(hipEventDestroy(event));
  }
}

TEST_CASE("host functions and callbacks run in stream order, with nobody waiting") {
  struct State {
    int* number = nullptr;
    std::atomic<int> seen = 0;
  } state;
  Stream const stream;
  REQUIRE_HIP(hipHostMalloc(&state.number, sizeof(int)));
  *state.number = 0;
  appendDigit<<<1, 1, 0, stream>>>(state.number, 1);
  REQUIRE_HIP(hipLaunchHostFunc(stream, [](void* number) { *static_cast<int*>(number) += 4; }, state.number));
  appendDigit<<<1, 1, 0, stream>>>(state.number, 2);
  auto const look = [](hipStream_t, hipError_t status, void* data) {
    static_cast<State*>(data)->seen = status == hipSuccess ? *static_cast<State*>(data)->number : -1;
  };
  REQUIRE_HIP(hipStreamAddCallback(stream, look, &state, 0));
  eventually([&] { return state.seen != 0; });
  CHECK(state.seen == 52);
  REQUIRE_HIP(hipHostFree(state.number));
}

#ifndef SEPTUM_BACKEND_ROCM  // which waits for the stream instead
TEST_CASE("pageable memory may be reused as soon as an asynchronous copy from it returns") {
  Buffer<int> const number(1);
  Stream const stream;
  Gate gate(stream);
  int value = 7;
  REQUIRE_HIP(hipMemcpyAsync(number, &value, sizeof(int), hipMemcpyHostToDevice, stream));
  value = 8;
  gate.open();
  REQUIRE_HIP(hipMemcpyAsync(&value, number, sizeof(int), hipMemcpyDeviceToHost, stream));
  CHECK(value == 7);
}
#endif
