#pragma once

// HIP's host functions on the cpu and cuda back ends.

#include <hip/hip_vector_types.h>

#include <cstddef>

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/MemoryPools.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Types.h"

// Errors
hipError_t hipGetLastError();
hipError_t hipPeekAtLastError();
char const* hipGetErrorName(hipError_t error);
char const* hipGetErrorString(hipError_t error);

// Devices
hipError_t hipInit(unsigned flags);
hipError_t hipDriverGetVersion(int* version);
hipError_t hipRuntimeGetVersion(int* version);
hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceGet(hipDevice_t* device, int ordinal);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device);
hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device);
hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device);
hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device);
hipError_t hipDeviceGetPCIBusId(char* id, int length, int device);
hipError_t hipDeviceSynchronize();
hipError_t hipDeviceReset();
hipError_t hipSetDeviceFlags(unsigned flags);
hipError_t hipGetDeviceFlags(unsigned* flags);
hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit);
hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t preference);
hipError_t hipDeviceCanAccessPeer(int* canAccess, int device, int peer);
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
hipError_t hipDeviceDisablePeerAccess(int peer);

// Memory
hipError_t hipMalloc(void** pointer, size_t size);
hipError_t hipMallocManaged(void** pointer, size_t size, unsigned flags = hipMemAttachGlobal);
hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
hipError_t hipMalloc3D(hipPitchedPtr* pointer, hipExtent extent);
hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream);
hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags = hipHostMallocDefault);
hipError_t hipFree(void* pointer);
hipError_t hipFreeAsync(void* pointer, hipStream_t stream);
hipError_t hipHostFree(void* pointer);
hipError_t hipHostRegister(void* pointer, size_t size, unsigned flags);
hipError_t hipHostUnregister(void* pointer);
hipError_t hipHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags);
hipError_t hipHostGetFlags(unsigned* flags, void* hostPointer);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, void const* pointer);
hipError_t hipMemGetInfo(size_t* free, size_t* total);
hipError_t hipMemPrefetchAsync(void const* pointer, size_t size, int device, hipStream_t stream = nullptr);
hipError_t hipMemAdvise(void const* pointer, size_t size, hipMemoryAdvise advice, int device);

// Copies and sets
hipError_t hipMemcpy(void* to, void const* from, size_t size, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void* to, void const* from, size_t size, hipMemcpyKind kind, hipStream_t stream = nullptr);
hipError_t hipMemcpyWithStream(void* to, void const* from, size_t size, hipMemcpyKind kind, hipStream_t stream);
hipError_t hipMemcpy2D(
    void* to, size_t toPitch, void const* from, size_t fromPitch, size_t width, size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DAsync(void* to,
                            size_t toPitch,
                            void const* from,
                            size_t fromPitch,
                            size_t width,
                            size_t height,
                            hipMemcpyKind kind,
                            hipStream_t stream = nullptr);
hipError_t hipMemcpy3D(hipMemcpy3DParms const* copy);
hipError_t hipMemcpy3DAsync(hipMemcpy3DParms const* copy, hipStream_t stream = nullptr);
hipError_t hipMemcpyPeer(void* to, int toDevice, void const* from, int fromDevice, size_t size);
hipError_t hipMemcpyPeerAsync(
    void* to, int toDevice, void const* from, int fromDevice, size_t size, hipStream_t stream = nullptr);
hipError_t hipMemset(void* to, int value, size_t size);
hipError_t hipMemsetAsync(void* to, int value, size_t size, hipStream_t stream = nullptr);
hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count);
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream = nullptr);
hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count);
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream = nullptr);
hipError_t hipMemset2D(void* to, size_t pitch, int value, size_t width, size_t height);
hipError_t hipMemset2DAsync(
    void* to, size_t pitch, int value, size_t width, size_t height, hipStream_t stream = nullptr);
hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent);
hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream = nullptr);

// Streams
hipError_t hipStreamCreate(hipStream_t* stream);
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority);
hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags);
hipError_t hipStreamGetPriority(hipStream_t stream, int* priority);
hipError_t hipStreamQuery(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags = 0);
hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData, unsigned flags);
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* userData);

// Events
hipError_t hipEventCreate(hipEvent_t* event);
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr);
hipError_t hipEventQuery(hipEvent_t event);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop);

// Kernels
hipError_t hipLaunchKernel(
    void const* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes = 0, hipStream_t stream = nullptr);
hipError_t hipLaunchCooperativeKernel(
    void const* kernel, dim3 grid, dim3 block, void** arguments, unsigned sharedBytes, hipStream_t stream);
hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, void const* kernel);
hipError_t hipFuncSetAttribute(void const* kernel, hipFuncAttribute attribute, int value);
hipError_t hipFuncSetCacheConfig(void const* kernel, hipFuncCache_t preference);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                        void const* kernel,
                                                        int blockSize,
                                                        size_t sharedBytes);
hipError_t hipOccupancyMaxPotentialBlockSize(
    int* gridSize, int* blockSize, void const* kernel, size_t sharedBytes = 0, int blockSizeLimit = 0);
