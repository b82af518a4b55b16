#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <memory>

// HIP's flags, copy kinds, limits and advice have CUDA's values, and so do its errors but for those in `translate`.
namespace septum::internal::driver {
  namespace {
    hipError_t translate(cudaError_t error) {
      switch (error) {
#define SEPTUM_HIP_CASE(name, value, text) case value:
        SEPTUM_HIP_ERRORS(SEPTUM_HIP_CASE)
        case cudaSuccess:
          return static_cast<hipError_t>(error);
        case cudaErrorStubLibrary:
        case cudaErrorCallRequiresNewerDriver:
        case cudaErrorUnsupportedPtxVersion:
        case cudaErrorSystemDriverMismatch:
        case cudaErrorCompatNotSupportedOnDevice:
          return hipErrorInsufficientDriver;
        case cudaErrorDevicesUnavailable:
          return hipErrorContextAlreadyInUse;
        case cudaErrorMisalignedAddress:
        case cudaErrorInvalidAddressSpace:
          return hipErrorIllegalAddress;
        case cudaErrorHardwareStackError:
        case cudaErrorIllegalInstruction:
        case cudaErrorInvalidPc:
          return hipErrorLaunchFailure;
        case cudaErrorNotPermitted:
          return hipErrorNotSupported;
        default:
          return hipErrorUnknown;
      }
    }

    /// CUDA calls an address that is no kernel an invalid handle, or a missing symbol.
    hipError_t translateForKernel(cudaError_t error) {
      bool const unknown = error == cudaErrorInvalidResourceHandle || error == cudaErrorSymbolNotFound;
      return unknown ? hipErrorInvalidDeviceFunction : translate(error);
    }

    cudaError_t describeDevice(int device, hipDeviceProp_t& to) {
      cudaDeviceProp from{};
      cudaError_t error = cudaGetDeviceProperties(&from, device);
      auto const attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        error = error == cudaSuccess ? cudaDeviceGetAttribute(&value, which, device) : error;
        return value;
      };
#define SEPTUM_HIP_READ(member, type, hip, cuda) to.member = attribute(cudaDevAttr##cuda);
      SEPTUM_HIP_PROPERTIES(SEPTUM_HIP_READ)
      std::snprintf(to.name, sizeof(to.name), "%s", from.name);
      std::snprintf(to.gcnArchName, sizeof(to.gcnArchName), "sm_%d%d", from.major, from.minor);
      to.totalGlobalMem = from.totalGlobalMem;
      for (int axis = 0; axis < 3; ++axis) {
        to.maxThreadsDim[axis] = from.maxThreadsDim[axis];
        to.maxGridSize[axis] = from.maxGridSize[axis];
      }
      return error;
    }

    Inventory takeInventory() {
      Inventory inventory;
      cudaDriverGetVersion(&inventory.driverVersion);
      cudaRuntimeGetVersion(&inventory.runtimeVersion);
      int count = 0;
      cudaError_t error = cudaGetDeviceCount(&count);
      for (int device = 0; error == cudaSuccess && device < count; ++device) {
        error = describeDevice(device, inventory.devices.emplace_back());
      }
      inventory.error = translate(error);
      if (error != cudaSuccess) {
        inventory.devices.clear();
      }
      return inventory;
    }

#if CUDART_VERSION >= 13000
    cudaMemLocation locationOf(int device) {
      return {device == hipCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
    }
#else
    int locationOf(int device) { return device; }
#endif
  }  // namespace

  Inventory const& inventory() {
    static auto const* const inventory = new Inventory(takeInventory());
    return *inventory;
  }

  hipError_t takeLaunchError() {
    // Newer versions of CUDA call an impossible grid or block an invalid value.
    cudaError_t const error = cudaGetLastError();
    return error == cudaErrorInvalidValue ? hipErrorInvalidConfiguration : translate(error);
  }

  hipError_t getDevice(int& device) { return translate(cudaGetDevice(&device)); }
  hipError_t setDevice(int device) { return translate(cudaSetDevice(device)); }
  hipError_t synchronizeDevice() { return translate(cudaDeviceSynchronize()); }
  hipError_t resetDevice() { return translate(cudaDeviceReset()); }
  hipError_t getDeviceFlags(unsigned& flags) { return translate(cudaGetDeviceFlags(&flags)); }
  hipError_t setDeviceFlags(unsigned flags) { return translate(cudaSetDeviceFlags(flags)); }
  hipError_t getLimit(hipLimit_t limit, size_t& value) {
    return translate(cudaDeviceGetLimit(&value, static_cast<cudaLimit>(limit)));
  }
  hipError_t setLimit(hipLimit_t limit, size_t value) {
    return translate(cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value));
  }
  hipError_t canAccessPeer(int device, int peer, int& canAccess) {
    return translate(cudaDeviceCanAccessPeer(&canAccess, device, peer));
  }
  hipError_t setPeerAccess(int peer, bool enabled) {
    return translate(enabled ? cudaDeviceEnablePeerAccess(peer, 0) : cudaDeviceDisablePeerAccess(peer));
  }

  hipError_t allocate(hipMemoryType type, size_t size, unsigned flags, void*& pointer) {
    constexpr unsigned hostFlags = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    switch (type) {
      case hipMemoryTypeHost:
        return translate(cudaHostAlloc(&pointer, size, flags & hostFlags));
      case hipMemoryTypeManaged:
        return translate(cudaMallocManaged(&pointer, size, flags));
      default:
        return translate(cudaMalloc(&pointer, size));
    }
  }

  hipError_t allocateAsync(size_t size, hipStream_t stream, void*& pointer) {
    return translate(cudaMallocAsync(&pointer, size, stream));
  }

  hipError_t defaultPool(int device, hipMemPool_t& pool) {
    return translate(cudaDeviceGetDefaultMemPool(&pool, device));
  }
  hipError_t currentPool(int device, hipMemPool_t& pool) { return translate(cudaDeviceGetMemPool(&pool, device)); }
  hipError_t choosePool(int device, hipMemPool_t pool) { return translate(cudaDeviceSetMemPool(device, pool)); }

  hipError_t createPool(int device, [[maybe_unused]] size_t maxBytes, hipMemPool_t& pool) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
#if CUDART_VERSION >= 12020
    properties.maxSize = maxBytes;
#endif
    return translate(cudaMemPoolCreate(&pool, &properties));
  }

  hipError_t destroyPool(hipMemPool_t pool) { return translate(cudaMemPoolDestroy(pool)); }
  hipError_t trimPool(hipMemPool_t pool, size_t keptBytes) { return translate(cudaMemPoolTrimTo(pool, keptBytes)); }
  hipError_t getPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
    return translate(cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value));
  }
  hipError_t setPoolAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
    return translate(cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value));
  }

  hipError_t getPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags& flags) {
    cudaMemLocation location{cudaMemLocationTypeDevice, device};
    cudaMemAccessFlags found{};
    cudaError_t const error = cudaMemPoolGetAccess(&found, pool, &location);
    flags = static_cast<hipMemAccessFlags>(found);
    return translate(error);
  }

  hipError_t setPoolAccess(hipMemPool_t pool, int device, hipMemAccessFlags flags) {
    cudaMemAccessDesc const access{{cudaMemLocationTypeDevice, device}, static_cast<cudaMemAccessFlags>(flags)};
    return translate(cudaMemPoolSetAccess(pool, &access, 1));
  }

  hipError_t allocateFromPool(hipMemPool_t pool, size_t size, hipStream_t stream, void*& pointer) {
    return translate(cudaMallocFromPoolAsync(&pointer, size, pool, stream));
  }

  hipError_t releaseDevice(void* pointer) {
    // HIP's hipFree also takes pinned memory.
    cudaPointerAttributes attributes{};
    bool const pinned = pointer && cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
                        attributes.type == cudaMemoryTypeHost;
    return translate(pinned ? cudaFreeHost(pointer) : cudaFree(pointer));
  }

  hipError_t releaseHost(void* pointer) { return translate(cudaFreeHost(pointer)); }
  hipError_t releaseAsync(void* pointer, hipStream_t stream) { return translate(cudaFreeAsync(pointer, stream)); }
  hipError_t registerHost(void* pointer, size_t size, unsigned flags) {
    return translate(cudaHostRegister(pointer, size, flags));
  }
  hipError_t unregisterHost(void* pointer) { return translate(cudaHostUnregister(pointer)); }

  hipError_t describePointer(void const* pointer, hipPointerAttribute_t& attributes) {
    cudaPointerAttributes found{};
    SEPTUM_HIP_TRY(translate(cudaPointerGetAttributes(&found, pointer)));
    attributes.type = static_cast<hipMemoryType>(found.type);
    attributes.device = found.device;
    attributes.devicePointer = found.devicePointer;
    attributes.hostPointer = found.hostPointer;
    if (found.type == cudaMemoryTypeHost) {
      return translate(cudaHostGetFlags(&attributes.allocationFlags, found.hostPointer));
    }
    return hipSuccess;
  }

  hipError_t memoryInfo(size_t& free, size_t& total) { return translate(cudaMemGetInfo(&free, &total)); }

  hipError_t prefetch(void const* pointer, size_t size, int device, hipStream_t stream) {
#if CUDART_VERSION >= 13000
    return translate(cudaMemPrefetchAsync(pointer, size, locationOf(device), 0, stream));
#else
    return translate(cudaMemPrefetchAsync(pointer, size, locationOf(device), stream));
#endif
  }

  hipError_t advise(void const* pointer, size_t size, hipMemoryAdvise advice, int device) {
    return translate(cudaMemAdvise(pointer, size, static_cast<cudaMemoryAdvise>(advice), locationOf(device)));
  }

  hipError_t locateSymbol(Symbol& symbol) {
    void* address = nullptr;
    SEPTUM_HIP_TRY(translate(cudaGetSymbolSize(&symbol.size, symbol.address)));
    SEPTUM_HIP_TRY(translate(cudaGetSymbolAddress(&address, symbol.address)));
    symbol.address = address;
    return hipSuccess;
  }

  hipError_t copy(Copy const& copy, hipStream_t stream) {
    auto const kind = static_cast<cudaMemcpyKind>(copy.kind);
    if (copy.height == 1) {
      return translate(cudaMemcpyAsync(copy.to, copy.from, copy.width, kind, stream));
    }
    return translate(
        cudaMemcpy2DAsync(copy.to, copy.toPitch, copy.from, copy.fromPitch, copy.width, copy.height, kind, stream));
  }

  hipError_t fill(Fill const& fill, hipStream_t stream) {
    if (fill.height == 1) {
      return translate(cudaMemsetAsync(fill.to, fill.value, fill.width, stream));
    }
    return translate(cudaMemset2DAsync(fill.to, fill.pitch, fill.value, fill.width, fill.height, stream));
  }

  hipError_t createStream(unsigned flags, int priority, hipStream_t& stream) {
    return translate(cudaStreamCreateWithPriority(&stream, flags, priority));
  }
  hipError_t destroyStream(hipStream_t stream) { return translate(cudaStreamDestroy(stream)); }

  hipError_t describeStream(hipStream_t stream, unsigned& flags, int& priority) {
    SEPTUM_HIP_TRY(translate(cudaStreamGetFlags(stream, &flags)));
    return translate(cudaStreamGetPriority(stream, &priority));
  }

  hipError_t priorityRange(int& least, int& greatest) {
    return translate(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  }
  hipError_t queryStream(hipStream_t stream) { return translate(cudaStreamQuery(stream)); }
  hipError_t synchronizeStream(hipStream_t stream) { return translate(cudaStreamSynchronize(stream)); }
  hipError_t waitForEvent(hipStream_t stream, hipEvent_t event) {
    return translate(cudaStreamWaitEvent(stream, event, 0));
  }

  hipError_t addCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData) {
    struct Call {
      hipStream_t stream;
      hipStreamCallback_t callback;
      void* userData;
    };
    auto const relay = [](cudaStream_t, cudaError_t status, void* data) {
      std::unique_ptr<Call> const call(static_cast<Call*>(data));
      call->callback(call->stream, translate(status), call->userData);
    };
    auto* const call = new Call{stream, callback, userData};
    cudaError_t const error = cudaStreamAddCallback(stream, relay, call, 0);
    if (error != cudaSuccess) {
      delete call;
    }
    return translate(error);
  }

  hipError_t addHostFunction(hipStream_t stream, hipHostFn_t function, void* userData) {
    return translate(cudaLaunchHostFunc(stream, function, userData));
  }

  hipError_t createEvent(unsigned flags, hipEvent_t& event) {
    return translate(cudaEventCreateWithFlags(&event, flags));
  }
  hipError_t destroyEvent(hipEvent_t event) { return translate(cudaEventDestroy(event)); }
  hipError_t recordEvent(hipEvent_t event, hipStream_t stream) { return translate(cudaEventRecord(event, stream)); }
  hipError_t queryEvent(hipEvent_t event) { return translate(cudaEventQuery(event)); }
  hipError_t synchronizeEvent(hipEvent_t event) { return translate(cudaEventSynchronize(event)); }
  hipError_t elapsedTime(hipEvent_t start, hipEvent_t stop, float& milliseconds) {
    return translate(cudaEventElapsedTime(&milliseconds, start, stop));
  }

  hipError_t launch(void const* kernel, LaunchShape const& shape, void** arguments, bool cooperative) {
    auto const start = cooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel;
    hipError_t const error =
        translate(start(kernel, shape.grid, shape.block, arguments, shape.sharedBytes, shape.stream));
    if (error == hipErrorInvalidHandle || error == hipErrorNotFound) {
      hipFuncAttributes attributes{};
      SEPTUM_HIP_TRY(describeKernel(kernel, attributes));
    }
    return error;
  }

  hipError_t describeKernel(void const* kernel, hipFuncAttributes& attributes) {
    cudaFuncAttributes found{};
    SEPTUM_HIP_TRY(translateForKernel(cudaFuncGetAttributes(&found, kernel)));
    attributes = {.binaryVersion = found.binaryVersion,
                  .ptxVersion = found.ptxVersion,
                  .cacheModeCA = found.cacheModeCA,
                  .constSizeBytes = found.constSizeBytes,
                  .localSizeBytes = found.localSizeBytes,
                  .sharedSizeBytes = found.sharedSizeBytes,
                  .maxDynamicSharedSizeBytes = found.maxDynamicSharedSizeBytes,
                  .maxThreadsPerBlock = found.maxThreadsPerBlock,
                  .numRegs = found.numRegs,
                  .preferredShmemCarveout = found.preferredShmemCarveout};
    return hipSuccess;
  }

  hipError_t setKernelAttribute(void const* kernel, hipFuncAttribute attribute, int value) {
    return translateForKernel(cudaFuncSetAttribute(kernel, static_cast<cudaFuncAttribute>(attribute), value));
  }

  hipError_t residentBlocks(void const* kernel, int blockSize, size_t sharedBytes, int& blocks) {
    return translateForKernel(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, blockSize, sharedBytes));
  }
}  // namespace septum::internal::driver
