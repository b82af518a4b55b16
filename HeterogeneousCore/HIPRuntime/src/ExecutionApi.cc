// Streams, events and launches. ROCm has these functions itself, but for the extended launch in older versions.

#include <hip/hip_runtime_api.h>

#include <algorithm>

#ifdef SEPTUM_BACKEND_ROCM
namespace {
  // ROCm's last error cannot be set from outside.
  [[maybe_unused]] hipError_t report(hipError_t error) { return error; }
}  // namespace
#else
#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

using namespace septum::internal;

namespace {
  bool within(dim3 size, int const (&limit)[3]) {
    auto const allowed = [](unsigned value, int most) { return value > 0 && value <= static_cast<unsigned>(most); };
    return allowed(size.x, limit[0]) && allowed(size.y, limit[1]) && allowed(size.z, limit[2]);
  }

  hipError_t currentProperties(hipDeviceProp_t const*& properties) {
    int device = 0;
    SEPTUM_HIP_TRY(driver::inventory().error);
    SEPTUM_HIP_TRY(driver::getDevice(device));
    properties = &driver::inventory().devices[device];
    return hipSuccess;
  }

  hipError_t launch(void const* kernel, LaunchShape const& shape, void** arguments, bool cooperative) {
    SEPTUM_HIP_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
    SEPTUM_HIP_TRY(checkShape(shape));
    return report(driver::launch(kernel, shape, arguments, cooperative));
  }
}  // namespace

hipError_t septum::internal::checkShape(LaunchShape const& shape) {
  hipDeviceProp_t const* device = nullptr;
  SEPTUM_HIP_TRY(currentProperties(device));
  SEPTUM_HIP_REQUIRE(within(shape.grid, device->maxGridSize) && within(shape.block, device->maxThreadsDim) &&
                         volume(shape.block) <= static_cast<size_t>(device->maxThreadsPerBlock),
                     hipErrorInvalidConfiguration);
  SEPTUM_HIP_ARGUMENTS(shape.sharedBytes <= device->sharedMemPerBlockOptin);
  return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t* stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return hipStreamCreateWithPriority(stream, flags, 0);
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  SEPTUM_HIP_ARGUMENTS(stream && flags <= hipStreamNonBlocking);
  return report(driver::createStream(flags, priority, *stream));
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  int unwanted = 0;
  return report(driver::priorityRange(least ? *least : unwanted, greatest ? *greatest : unwanted));
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  SEPTUM_HIP_REQUIRE(stream && stream != hipStreamPerThread, hipErrorInvalidHandle);
  return report(driver::destroyStream(stream));
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  SEPTUM_HIP_ARGUMENTS(flags);
  int priority = 0;
  return report(driver::describeStream(stream, *flags, priority));
}

hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  SEPTUM_HIP_ARGUMENTS(priority);
  unsigned flags = 0;
  return report(driver::describeStream(stream, flags, *priority));
}

hipError_t hipStreamQuery(hipStream_t stream) { return report(driver::queryStream(stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return report(driver::synchronizeStream(stream)); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  SEPTUM_HIP_REQUIRE(event, hipErrorInvalidHandle);
  SEPTUM_HIP_ARGUMENTS(flags == 0);
  return report(driver::waitForEvent(stream, event));
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData, unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(callback && flags == 0);
  return report(driver::addCallback(stream, callback, userData));
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* userData) {
  SEPTUM_HIP_ARGUMENTS(function);
  return report(driver::addHostFunction(stream, function, userData));
}

hipError_t hipEventCreate(hipEvent_t* event) { return hipEventCreateWithFlags(event, hipEventDefault); }

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  constexpr unsigned effective = hipEventBlockingSync | hipEventDisableTiming;
  constexpr unsigned hints = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
  SEPTUM_HIP_ARGUMENTS(event && (flags & ~(effective | hints)) == 0);
  return report(driver::createEvent(flags & effective, *event));
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return report(event ? driver::destroyEvent(event) : hipErrorInvalidHandle);
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return report(event ? driver::recordEvent(event, stream) : hipErrorInvalidHandle);
}
hipError_t hipEventQuery(hipEvent_t event) { return report(event ? driver::queryEvent(event) : hipErrorInvalidHandle); }
hipError_t hipEventSynchronize(hipEvent_t event) {
  return report(event ? driver::synchronizeEvent(event) : hipErrorInvalidHandle);
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  SEPTUM_HIP_ARGUMENTS(milliseconds);
  SEPTUM_HIP_REQUIRE(start && stop, hipErrorInvalidHandle);
  return report(driver::elapsedTime(start, stop, *milliseconds));
}

hipError_t hipLaunchKernel(
    void const* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, hipStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, false);
}

hipError_t hipLaunchCooperativeKernel(
    void const* kernel, dim3 grid, dim3 block, void** arguments, unsigned sharedBytes, hipStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, true);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, void const* kernel) {
  SEPTUM_HIP_ARGUMENTS(attributes);
  SEPTUM_HIP_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  *attributes = {};
  return report(driver::describeKernel(kernel, *attributes));
}

hipError_t hipFuncSetAttribute(void const* kernel, hipFuncAttribute attribute, int value) {
  SEPTUM_HIP_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  return report(driver::setKernelAttribute(kernel, attribute, value));
}

// A hint, which AMD's devices ignore too.
hipError_t hipFuncSetCacheConfig(void const* kernel, hipFuncCache_t /*preference*/) {
  hipFuncAttributes attributes{};
  return hipFuncGetAttributes(&attributes, kernel);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                        void const* kernel,
                                                        int blockSize,
                                                        size_t sharedBytes) {
  SEPTUM_HIP_ARGUMENTS(blocks && blockSize > 0);
  SEPTUM_HIP_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  return report(driver::residentBlocks(kernel, blockSize, sharedBytes, *blocks));
}

hipError_t hipOccupancyMaxPotentialBlockSize(
    int* gridSize, int* blockSize, void const* kernel, size_t sharedBytes, int blockSizeLimit) {
  SEPTUM_HIP_ARGUMENTS(gridSize && blockSize && blockSizeLimit >= 0);
  hipDeviceProp_t const* device = nullptr;
  hipFuncAttributes attributes{};
  SEPTUM_HIP_TRY(currentProperties(device));
  SEPTUM_HIP_TRY(hipFuncGetAttributes(&attributes, kernel));
  int const largest =
      blockSizeLimit > 0 ? std::min(blockSizeLimit, attributes.maxThreadsPerBlock) : attributes.maxThreadsPerBlock;
  int mostThreads = 0;
  *gridSize = *blockSize = 0;
  for (int size = largest; size > 0; size = (size - 1) / device->warpSize * device->warpSize) {
    int blocks = 0;
    SEPTUM_HIP_TRY(driver::residentBlocks(kernel, size, sharedBytes, blocks));
    if (blocks * size > mostThreads) {
      mostThreads = blocks * size;
      *gridSize = blocks * device->multiProcessorCount;
      *blockSize = size;
    }
  }
  return hipSuccess;
}
#endif

#ifdef SEPTUM_SUPPLIES_EXTENDED_LAUNCH
hipError_t hipLaunchKernelExC(hipLaunchConfig_t const* config, void const* kernel, void** arguments) {
  if (kernel == nullptr) {
    return report(hipErrorInvalidDeviceFunction);
  }
  if (config == nullptr || (config->numAttrs > 0 && config->attrs == nullptr) || config->dynamicSmemBytes > ~0U) {
    return report(hipErrorInvalidValue);
  }
  auto const& [grid, block, sharedBytes, stream, attributes, attributeCount] = *config;
  if (std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) == 0) {
    return report(hipErrorInvalidConfiguration);
  }
  bool cooperative = false;
  for (unsigned i = 0; i < attributeCount; ++i) {
    if (attributes[i].id != hipLaunchAttributeCooperative) {
      return report(hipErrorInvalidValue);
    }
    cooperative = attributes[i].val.cooperative != 0;
  }
  return cooperative
             ? hipLaunchCooperativeKernel(kernel, grid, block, arguments, static_cast<unsigned>(sharedBytes), stream)
             : hipLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}
#endif
