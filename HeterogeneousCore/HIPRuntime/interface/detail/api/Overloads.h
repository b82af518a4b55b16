#pragma once

// The typed forms and other spellings of the functions in Functions.h.

#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/api/Functions.h"

namespace septum::internal {
  /// The C functions take a `void**`, whatever qualifiers the caller's pointer has.
  template <class T>
  void** untyped(T** pointer) {
    return static_cast<void**>(const_cast<void*>(static_cast<void const volatile*>(pointer)));
  }

  /// A `__device__` or `__constant__` variable, or its address as a `void const*`.
  struct Symbol {
    static constexpr size_t unknownSize = ~size_t{0};

    Symbol(void const* address) : address(address) {}

    template <class T>
      requires(!std::is_same_v<std::remove_cvref_t<T>, Symbol>)
    Symbol(T&& variable) {
      // A temporary is no variable: it stays null, and is refused.
      if constexpr (std::is_lvalue_reference_v<T>) {
        // The C functions know nothing of volatile variables.
        address = const_cast<void const*>(static_cast<void const volatile*>(__builtin_addressof(variable)));
        if constexpr (!std::is_unbounded_array_v<std::remove_reference_t<T>>) {
          size = sizeof(variable);
        }
      }
    }

    void const* address = nullptr;
    size_t size = unknownSize;
  };
}  // namespace septum::internal

hipError_t hipGetSymbolAddress(void** pointer, septum::internal::Symbol symbol);
hipError_t hipGetSymbolSize(size_t* size, septum::internal::Symbol symbol);
hipError_t hipMemcpyToSymbol(septum::internal::Symbol symbol,
                             void const* from,
                             size_t size,
                             size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice);
hipError_t hipMemcpyToSymbolAsync(septum::internal::Symbol symbol,
                                  void const* from,
                                  size_t size,
                                  size_t offset,
                                  hipMemcpyKind kind,
                                  hipStream_t stream = nullptr);
hipError_t hipMemcpyFromSymbol(void* to,
                               septum::internal::Symbol symbol,
                               size_t size,
                               size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost);
hipError_t hipMemcpyFromSymbolAsync(void* to,
                                    septum::internal::Symbol symbol,
                                    size_t size,
                                    size_t offset,
                                    hipMemcpyKind kind,
                                    hipStream_t stream = nullptr);

template <class T>
hipError_t hipMalloc(T** pointer, size_t size) {
  return hipMalloc(septum::internal::untyped(pointer), size);
}
template <class T>
hipError_t hipMallocManaged(T** pointer, size_t size, unsigned flags = hipMemAttachGlobal) {
  return hipMallocManaged(septum::internal::untyped(pointer), size, flags);
}
template <class T>
hipError_t hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch(septum::internal::untyped(pointer), pitch, width, height);
}
template <class T>
hipError_t hipMallocAsync(T** pointer, size_t size, hipStream_t stream) {
  return hipMallocAsync(septum::internal::untyped(pointer), size, stream);
}
template <class T>
hipError_t hipMallocFromPoolAsync(T** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync(septum::internal::untyped(pointer), size, pool, stream);
}
template <class T>
hipError_t hipMallocAsync(T** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync(pointer, size, pool, stream);
}
template <class T>
hipError_t hipHostMalloc(T** pointer, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc(septum::internal::untyped(pointer), size, flags);
}
template <class T>
hipError_t hipHostAlloc(T** pointer, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc(pointer, size, flags);
}
template <class T>
hipError_t hipMallocHost(T** pointer, size_t size) {
  return hipHostMalloc(pointer, size);
}
template <class T>
[[deprecated("HIP 7 takes only void**, and needs the flags")]] hipError_t hipHostGetDevicePointer(T** devicePointer,
                                                                                                  void* hostPointer,
                                                                                                  unsigned flags = 0) {
  return hipHostGetDevicePointer(septum::internal::untyped(devicePointer), hostPointer, flags);
}
inline hipError_t hipFreeHost(void* pointer) { return hipHostFree(pointer); }

inline hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void const* from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyHostToDevice);
}
inline hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToHost);
}
inline hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}
inline hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, void const* from, size_t size, hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyHostToDevice, stream);
}
inline hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToHost, stream);
}
inline hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}
inline hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return hipMemset(to, value, count);
}
inline hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream = nullptr) {
  return hipMemsetAsync(to, value, count, stream);
}

template <class... Parameters>
hipError_t hipLaunchCooperativeKernel(
    void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments, unsigned sharedBytes, hipStream_t stream) {
  return hipLaunchCooperativeKernel(reinterpret_cast<void const*>(kernel), grid, block, arguments, sharedBytes, stream);
}
template <class... Parameters>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                        void (*kernel)(Parameters...),
                                                        int blockSize,
                                                        size_t sharedBytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, reinterpret_cast<void const*>(kernel), blockSize,
                                                      sharedBytes);
}
template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, Kernel kernel, int blockSize, size_t sharedBytes, unsigned /*flags*/ = hipOccupancyDefault) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}
template <class... Parameters>
hipError_t hipOccupancyMaxPotentialBlockSize(
    int* gridSize, int* blockSize, void (*kernel)(Parameters...), size_t sharedBytes = 0, int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, reinterpret_cast<void const*>(kernel), sharedBytes,
                                           blockSizeLimit);
}
