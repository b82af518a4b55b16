#pragma once

// HIP's memory pools on the cpu and cuda back ends. The constants have CUDA's values.

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Types.h"

#ifdef SEPTUM_BACKEND_CUDA
using hipMemPool_t = struct CUmemPoolHandle_st*;
#else
using hipMemPool_t = struct ihipMemPoolHandle_t*;
#endif

/// The value of the first three is an int, and that of the others a uint64_t.
enum hipMemPoolAttr : int {
  hipMemPoolReuseFollowEventDependencies = 1,
  hipMemPoolReuseAllowOpportunistic,
  hipMemPoolReuseAllowInternalDependencies,
  hipMemPoolAttrReleaseThreshold,
  hipMemPoolAttrReservedMemCurrent,
  hipMemPoolAttrReservedMemHigh,
  hipMemPoolAttrUsedMemCurrent,
  hipMemPoolAttrUsedMemHigh
};
enum hipMemAllocationType : int { hipMemAllocationTypeInvalid, hipMemAllocationTypePinned };
enum hipMemAllocationHandleType : int { hipMemHandleTypeNone };
enum hipMemLocationType : int { hipMemLocationTypeInvalid, hipMemLocationTypeDevice };
enum hipMemAccessFlags : int {
  hipMemAccessFlagsProtNone = 0,
  hipMemAccessFlagsProtRead = 1,
  hipMemAccessFlagsProtReadWrite = 3
};

struct hipMemLocation {
  hipMemLocationType type;
  int id;
};
struct hipMemAccessDesc {
  hipMemLocation location;
  hipMemAccessFlags flags;
};
struct hipMemPoolProps {
  hipMemAllocationType allocType;
  hipMemAllocationHandleType handleTypes;
  hipMemLocation location;
  void* win32SecurityAttributes;
  std::size_t maxSize;
};

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device);
hipError_t hipDeviceGetMemPool(hipMemPool_t* pool, int device);
hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool);
hipError_t hipMemPoolCreate(hipMemPool_t* pool, hipMemPoolProps const* properties);
hipError_t hipMemPoolDestroy(hipMemPool_t pool);
hipError_t hipMemPoolTrimTo(hipMemPool_t pool, std::size_t keptBytes);
hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
hipError_t hipMemPoolGetAccess(hipMemAccessFlags* flags, hipMemPool_t pool, hipMemLocation* location);
hipError_t hipMemPoolSetAccess(hipMemPool_t pool, hipMemAccessDesc const* accesses, std::size_t count);
hipError_t hipMallocFromPoolAsync(void** pointer, std::size_t size, hipMemPool_t pool, hipStream_t stream);
