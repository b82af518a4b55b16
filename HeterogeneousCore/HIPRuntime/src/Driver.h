#pragma once

// What the cpu and cuda back ends each implement. The hip* functions on top check arguments and keep the last error,
// so both give HIP's answers.

#include <hip/hip_runtime_api.h>

#include <vector>

namespace septum::internal {
  /// Makes a failure the calling thread's last error.
  hipError_t report(hipError_t error);

  hipError_t checkDevice(int device);

  struct LaunchShape {
    dim3 grid;
    dim3 block;
    size_t sharedBytes;
    hipStream_t stream;
  };

  /// Whether the current device can run this shape.
  hipError_t checkShape(LaunchShape const& shape);

  inline size_t volume(dim3 size) { return size_t{size.x} * size.y * size.z; }
}  // namespace septum::internal

namespace septum::internal::driver {
  struct Inventory {
    hipError_t error = hipSuccess;
    std::vector<hipDeviceProp_t> devices;
    int driverVersion = HIP_VERSION;
    int runtimeVersion = HIP_VERSION;
  };

  /// Taken at the first call, and never destroyed.
  Inventory const& inventory();

  /// Returns and clears an error that did not pass through `report`: that of a `<<<>>>` launch.
  hipError_t takeLaunchError();

  hipError_t getDevice(int& device);
  hipError_t setDevice(int device);
  hipError_t synchronizeDevice();
  hipError_t resetDevice();
  hipError_t getDeviceFlags(unsigned& flags);
  hipError_t setDeviceFlags(unsigned flags);
  hipError_t getLimit(hipLimit_t limit, size_t& value);
  hipError_t setLimit(hipLimit_t limit, size_t value);
  hipError_t canAccessPeer(int device, int peer, int& canAccess);
  hipError_t setPeerAccess(int peer, bool enabled);

  /// `height` rows of `width` bytes.
  struct Copy {
    void* to;
    size_t toPitch;
    void const* from;
    size_t fromPitch;
    size_t width;
    size_t height;
    hipMemcpyKind kind;
  };

  struct Fill {
    void* to;
    size_t pitch;
    unsigned char value;
    size_t width;
    size_t height;
  };

  hipError_t allocate(hipMemoryType type, size_t size, unsigned flags, void*& pointer);
  hipError_t allocateAsync(size_t size, hipStream_t stream, void*& pointer);
  hipError_t releaseDevice(void* pointer);
  hipError_t releaseHost(void* pointer);
  hipError_t releaseAsync(void* pointer, hipStream_t stream);
  hipError_t registerHost(void* pointer, size_t size, unsigned flags);
  hipError_t unregisterHost(void* pointer);
  hipError_t describePointer(void const* pointer, hipPointerAttribute_t& attributes);
  hipError_t memoryInfo(size_t& free, size_t& total);
  hipError_t prefetch(void const* pointer, size_t size, int device, hipStream_t stream);
  hipError_t advise(void const* pointer, size_t size, hipMemoryAdvise advice, int device);
  /// Replaces the address by the one on the device, and the size where that is known better.
  hipError_t locateSymbol(Symbol& symbol);
  hipError_t copy(Copy const& copy, hipStream_t stream);
  hipError_t fill(Fill const& fill, hipStream_t stream);

  hipError_t defaultPool(int device, hipMemPool_t& pool);
  hipError_t currentPool(int device, hipMemPool_t& pool);
  hipError_t choosePool(int device, hipMemPool_t pool);
  hipError_t createPool(int device, size_t maxBytes, hipMemPool_t& pool);
  hipError_t destroyPool(hipMemPool_t pool);
  hipError_t trimPool(hipMemPool_t pool, size_t keptBytes);
  hipError_t getPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
  hipError_t setPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
  hipError_t getPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags& flags);
  hipError_t setPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags flags);
  hipError_t allocateFromPool(hipMemPool_t pool, size_t size, hipStream_t stream, void*& pointer);

  hipError_t createStream(unsigned flags, int priority, hipStream_t& stream);
  hipError_t destroyStream(hipStream_t stream);
  hipError_t describeStream(hipStream_t stream, unsigned& flags, int& priority);
  hipError_t priorityRange(int& least, int& greatest);
  hipError_t queryStream(hipStream_t stream);
  hipError_t synchronizeStream(hipStream_t stream);
  hipError_t waitForEvent(hipStream_t stream, hipEvent_t event);
  hipError_t addCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData);
  hipError_t addHostFunction(hipStream_t stream, hipHostFn_t function, void* userData);

  hipError_t createEvent(unsigned flags, hipEvent_t& event);
  hipError_t destroyEvent(hipEvent_t event);
  hipError_t recordEvent(hipEvent_t event, hipStream_t stream);
  hipError_t queryEvent(hipEvent_t event);
  hipError_t synchronizeEvent(hipEvent_t event);
  hipError_t elapsedTime(hipEvent_t start, hipEvent_t stop, float& milliseconds);

  hipError_t launch(void const* kernel, LaunchShape const& shape, void** arguments, bool cooperative);
  hipError_t describeKernel(void const* kernel, hipFuncAttributes& attributes);
  hipError_t setKernelAttribute(void const* kernel, hipFuncAttribute attribute, int value);
  hipError_t residentBlocks(void const* kernel, int blockSize, size_t sharedBytes, int& blocks);
}  // namespace septum::internal::driver

// Leaves the calling function if the call fails.
#define SEPTUM_HIP_TRY(call)                                      \
  do {                                                            \
    if (hipError_t const failure = (call); failure != hipSuccess) \
      return ::septum::internal::report(failure);                 \
  } while (false)

#define SEPTUM_HIP_REQUIRE(condition, error) SEPTUM_HIP_TRY((condition) ? hipSuccess : (error))
#define SEPTUM_HIP_ARGUMENTS(condition) SEPTUM_HIP_REQUIRE(condition, hipErrorInvalidValue)
