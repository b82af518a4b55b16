#pragma once

// HIP's host types and constants, for the back ends that have no HIP of their own (cpu and cuda).

#include <cstddef>

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Errors.h"

#ifdef SEPTUM_BACKEND_CUDA
// CUDA's own handles, so that they serve in <<<>>> and in its libraries.
using hipStream_t = struct CUstream_st*;
using hipEvent_t = struct CUevent_st*;
#else
using hipStream_t = struct ihipStream_t*;
using hipEvent_t = struct ihipEvent_t*;
#endif

// The version of HIP whose behaviour is followed.
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)

#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#define hipStreamLegacy (static_cast<hipStream_t>(nullptr))
#define hipStreamPerThread (reinterpret_cast<hipStream_t>(2))

// Macros, as in HIP: `hipStreamDefault` is commonly passed as the null stream, which only a literal 0 allows.
#define hipStreamDefault 0
#define hipStreamNonBlocking 1

inline constexpr unsigned hipEventDefault = 0, hipEventBlockingSync = 1, hipEventDisableTiming = 2;
inline constexpr unsigned hipEventDisableSystemFence = 0x20000000, hipEventReleaseToDevice = 0x40000000,
                          hipEventReleaseToSystem = 0x80000000;
inline constexpr unsigned hipHostMallocDefault = 0, hipHostMallocPortable = 1, hipHostMallocMapped = 2,
                          hipHostMallocWriteCombined = 4, hipHostMallocNumaUser = 0x20000000,
                          hipHostMallocCoherent = 0x40000000, hipHostMallocNonCoherent = 0x80000000;
inline constexpr unsigned hipHostAllocDefault = 0, hipHostAllocPortable = 1, hipHostAllocMapped = 2,
                          hipHostAllocWriteCombined = 4;
inline constexpr unsigned hipHostRegisterDefault = 0, hipHostRegisterPortable = 1, hipHostRegisterMapped = 2;
inline constexpr unsigned hipMemAttachGlobal = 1, hipMemAttachHost = 2;
inline constexpr unsigned hipDeviceScheduleAuto = 0, hipDeviceScheduleSpin = 1, hipDeviceScheduleYield = 2,
                          hipDeviceScheduleBlockingSync = 4, hipDeviceScheduleMask = 7, hipDeviceMapHost = 8;
inline constexpr unsigned hipOccupancyDefault = 0;
inline constexpr int hipCpuDeviceId = -1, hipInvalidDeviceId = -2;

using hipDevice_t = int;
using hipDeviceptr_t = void*;
using hipHostFn_t = void (*)(void* userData);
using hipStreamCallback_t = void (*)(hipStream_t stream, hipError_t status, void* userData);

enum hipMemcpyKind : int {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault
};
enum hipMemoryType { hipMemoryTypeUnregistered, hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeManaged };
enum hipMemoryAdvise {
  hipMemAdviseSetReadMostly = 1,
  hipMemAdviseUnsetReadMostly,
  hipMemAdviseSetPreferredLocation,
  hipMemAdviseUnsetPreferredLocation,
  hipMemAdviseSetAccessedBy,
  hipMemAdviseUnsetAccessedBy
};
enum hipLimit_t : int { hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize };
enum hipComputeMode {
  hipComputeModeDefault,
  hipComputeModeExclusive,
  hipComputeModeProhibited,
  hipComputeModeExclusiveProcess
};
enum hipFuncCache_t { hipFuncCachePreferNone, hipFuncCachePreferShared, hipFuncCachePreferL1, hipFuncCachePreferEqual };
enum hipFuncAttribute {
  hipFuncAttributeMaxDynamicSharedMemorySize = 8,
  hipFuncAttributePreferredSharedMemoryCarveout = 9
};

struct hipPointerAttribute_t {
  union {
    hipMemoryType type;
    [[deprecated("HIP 7 calls it type")]] hipMemoryType memoryType;
  };
  int device;
  void* devicePointer;
  void* hostPointer;
  int isManaged;
  unsigned allocationFlags;
};

struct hipFuncAttributes {
  int binaryVersion, ptxVersion, cacheModeCA;
  std::size_t constSizeBytes, localSizeBytes, sharedSizeBytes;
  int maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs, preferredShmemCarveout;
};

struct hipExtent {
  std::size_t width, height, depth;
};
struct hipPos {
  std::size_t x, y, z;
};
struct hipPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};
struct hipMemcpy3DParms {
  std::nullptr_t srcArray;  // arrays are not supported
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  std::nullptr_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};
inline hipExtent make_hipExtent(std::size_t width, std::size_t height, std::size_t depth) {
  return {width, height, depth};
}
inline hipPos make_hipPos(std::size_t x, std::size_t y, std::size_t z) { return {x, y, z}; }
inline hipPitchedPtr make_hipPitchedPtr(void* pointer, std::size_t pitch, std::size_t xsize, std::size_t ysize) {
  return {pointer, pitch, xsize, ysize};
}

struct hipDeviceArch_t {
  bool hasGlobalInt32Atomics, hasGlobalFloatAtomicExch, hasSharedInt32Atomics, hasSharedFloatAtomicExch,
      hasFloatAtomicAdd, hasGlobalInt64Atomics, hasSharedInt64Atomics, hasDoubles, hasWarpVote, hasWarpBallot,
      hasWarpShuffle, hasFunnelShift, hasThreadFenceSystem, hasSyncThreadsExt, has3dGrid, hasSurfaceFuncs,
      hasDynamicParallelism;
};

// The integer properties of a device. Each row: member of hipDeviceProp_t, its type, name after "hipDeviceAttribute",
// name after "cudaDevAttr".
#define SEPTUM_HIP_PROPERTIES(ROW)                                                                           \
  ROW(asyncEngineCount, int, AsyncEngineCount, AsyncEngineCount)                                             \
  ROW(canMapHostMemory, int, CanMapHostMemory, CanMapHostMemory)                                             \
  ROW(clockRate, int, ClockRate, ClockRate)                                                                  \
  ROW(clockInstructionRate, int, ClockInstructionRate, ClockRate)                                            \
  ROW(computeMode, int, ComputeMode, ComputeMode)                                                            \
  ROW(concurrentKernels, int, ConcurrentKernels, ConcurrentKernels)                                          \
  ROW(concurrentManagedAccess, int, ConcurrentManagedAccess, ConcurrentManagedAccess)                        \
  ROW(cooperativeLaunch, int, CooperativeLaunch, CooperativeLaunch)                                          \
  ROW(deviceOverlap, int, DeviceOverlap, GpuOverlap)                                                         \
  ROW(directManagedMemAccessFromHost, int, DirectManagedMemAccessFromHost, DirectManagedMemAccessFromHost)   \
  ROW(ECCEnabled, int, EccEnabled, EccEnabled)                                                               \
  ROW(hostNativeAtomicSupported, int, HostNativeAtomicSupported, HostNativeAtomicSupported)                  \
  ROW(integrated, int, Integrated, Integrated)                                                               \
  ROW(isMultiGpuBoard, int, IsMultiGpuBoard, IsMultiGpuBoard)                                                \
  ROW(kernelExecTimeoutEnabled, int, KernelExecTimeout, KernelExecTimeout)                                   \
  ROW(l2CacheSize, int, L2CacheSize, L2CacheSize)                                                            \
  ROW(major, int, ComputeCapabilityMajor, ComputeCapabilityMajor)                                            \
  ROW(minor, int, ComputeCapabilityMinor, ComputeCapabilityMinor)                                            \
  ROW(managedMemory, int, ManagedMemory, ManagedMemory)                                                      \
  ROW(maxBlocksPerMultiProcessor, int, MaxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor)               \
  ROW(maxSharedMemoryPerMultiProcessor, std::size_t, MaxSharedMemoryPerMultiprocessor,                       \
      MaxSharedMemoryPerMultiprocessor)                                                                      \
  ROW(maxThreadsPerBlock, int, MaxThreadsPerBlock, MaxThreadsPerBlock)                                       \
  ROW(maxThreadsPerMultiProcessor, int, MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor)            \
  ROW(memoryBusWidth, int, MemoryBusWidth, GlobalMemoryBusWidth)                                             \
  ROW(memoryClockRate, int, MemoryClockRate, MemoryClockRate)                                                \
  ROW(memoryPoolsSupported, int, MemoryPoolsSupported, MemoryPoolsSupported)                                 \
  ROW(memPitch, std::size_t, MaxPitch, MaxPitch)                                                             \
  ROW(multiProcessorCount, int, MultiprocessorCount, MultiProcessorCount)                                    \
  ROW(pageableMemoryAccess, int, PageableMemoryAccess, PageableMemoryAccess)                                 \
  ROW(pageableMemoryAccessUsesHostPageTables, int, PageableMemoryAccessUsesHostPageTables,                   \
      PageableMemoryAccessUsesHostPageTables)                                                                \
  ROW(pciBusID, int, PciBusId, PciBusId)                                                                     \
  ROW(pciDeviceID, int, PciDeviceId, PciDeviceId)                                                            \
  ROW(pciDomainID, int, PciDomainID, PciDomainId)                                                            \
  ROW(regsPerBlock, int, MaxRegistersPerBlock, MaxRegistersPerBlock)                                         \
  ROW(regsPerMultiprocessor, int, MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor)              \
  ROW(sharedMemPerBlock, std::size_t, MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock)                      \
  ROW(sharedMemPerBlockOptin, std::size_t, SharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin)             \
  ROW(sharedMemPerMultiprocessor, std::size_t, SharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor) \
  ROW(streamPrioritiesSupported, int, StreamPrioritiesSupported, StreamPrioritiesSupported)                  \
  ROW(textureAlignment, std::size_t, TextureAlignment, TextureAlignment)                                     \
  ROW(texturePitchAlignment, std::size_t, TexturePitchAlignment, TexturePitchAlignment)                      \
  ROW(totalConstMem, std::size_t, TotalConstantMemory, TotalConstantMemory)                                  \
  ROW(unifiedAddressing, int, UnifiedAddressing, UnifiedAddressing)                                          \
  ROW(warpSize, int, WarpSize, WarpSize)

struct hipDeviceProp_t {
  char name[256];
  char gcnArchName[256];
  std::size_t totalGlobalMem;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int cooperativeMultiDeviceLaunch, isLargeBar, asicRevision;
  hipDeviceArch_t arch;
#define SEPTUM_HIP_MEMBER(member, type, attribute, cuda) type member;
  SEPTUM_HIP_PROPERTIES(SEPTUM_HIP_MEMBER)
#undef SEPTUM_HIP_MEMBER
};

enum hipDeviceAttribute_t : int {
  hipDeviceAttributeMaxBlockDimX,
  hipDeviceAttributeMaxBlockDimY,
  hipDeviceAttributeMaxBlockDimZ,
  hipDeviceAttributeMaxGridDimX,
  hipDeviceAttributeMaxGridDimY,
  hipDeviceAttributeMaxGridDimZ,
  hipDeviceAttributeCooperativeMultiDeviceLaunch,
#define SEPTUM_HIP_ENUMERATOR(member, type, attribute, cuda) hipDeviceAttribute##attribute,
  SEPTUM_HIP_PROPERTIES(SEPTUM_HIP_ENUMERATOR)
#undef SEPTUM_HIP_ENUMERATOR
      hipDeviceAttributeWallClockRate = hipDeviceAttributeClockInstructionRate,  // wall_clock64 is clock64
};
