// Allocations, copies and sets. ROCm has these functions itself.
#ifndef SEPTUM_BACKEND_ROCM

#include <algorithm>

#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

using namespace septum::internal;

namespace {
  constexpr size_t pitchAlignment = 512;

  hipError_t allocate(void** pointer, hipMemoryType type, size_t size, unsigned flags) {
    SEPTUM_HIP_ARGUMENTS(pointer);
    *pointer = nullptr;
    return size == 0 ? hipSuccess : report(driver::allocate(type, size, flags, *pointer));
  }

  hipError_t thenWait(hipError_t queued, hipStream_t stream = nullptr) {
    return queued == hipSuccess ? hipStreamSynchronize(stream) : queued;
  }

  char* advance(void* pointer, size_t bytes) { return static_cast<char*>(pointer) + bytes; }

  // HIP's functions take a symbol as a pointer to constant, and yet write to it.
  char* addressIn(Symbol const& symbol, size_t offset) { return advance(const_cast<void*>(symbol.address), offset); }

  char* rowOf(hipPitchedPtr const& array, hipPos const& corner, size_t slice) {
    return advance(array.ptr, ((corner.z + slice) * array.ysize + corner.y) * array.pitch + corner.x);
  }

  bool fits(hipPitchedPtr const& array, hipPos const& corner, hipExtent const& extent) {
    bool const oneSlice = corner.z == 0 && extent.depth <= 1;
    return array.ptr && corner.x + extent.width <= array.pitch && (oneSlice || corner.y + extent.height <= array.ysize);
  }

  hipError_t locate(Symbol& symbol, size_t offset = 0, size_t size = 0) {
    SEPTUM_HIP_REQUIRE(symbol.address, hipErrorInvalidSymbol);
    SEPTUM_HIP_TRY(driver::locateSymbol(symbol));
    SEPTUM_HIP_ARGUMENTS(offset <= symbol.size && size <= symbol.size - offset);
    return hipSuccess;
  }

  /// Sets one element and then doubles the filled part, since the drivers fill bytes only.
  template <class Word>
  hipError_t fillWords(void* to, Word value, size_t count, hipStream_t stream) {
    if (count == 0) {
      return hipSuccess;
    }
    SEPTUM_HIP_TRY(hipMemcpyAsync(to, &value, sizeof(Word), hipMemcpyHostToDevice, stream));
    for (size_t filled = 1; filled < count; filled *= 2) {
      size_t const bytes = std::min(filled, count - filled) * sizeof(Word);
      SEPTUM_HIP_TRY(hipMemcpyAsync(advance(to, filled * sizeof(Word)), to, bytes, hipMemcpyDeviceToDevice, stream));
    }
    return hipSuccess;
  }

  hipError_t describeHostMemory(void* pointer, hipPointerAttribute_t& attributes) {
    SEPTUM_HIP_TRY(hipPointerGetAttributes(&attributes, pointer));
    SEPTUM_HIP_ARGUMENTS(attributes.type == hipMemoryTypeHost);
    return hipSuccess;
  }
}  // namespace

hipError_t hipMalloc(void** pointer, size_t size) { return allocate(pointer, hipMemoryTypeDevice, size, 0); }

hipError_t hipMallocManaged(void** pointer, size_t size, unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(flags == hipMemAttachGlobal || flags == hipMemAttachHost);
  return allocate(pointer, hipMemoryTypeManaged, size, flags);
}

hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags) {
  constexpr unsigned coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
  constexpr unsigned known =
      hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined | hipHostMallocNumaUser | coherence;
  SEPTUM_HIP_ARGUMENTS((flags & ~known) == 0 && (flags & coherence) != coherence);
  return allocate(pointer, hipMemoryTypeHost, size, flags);
}

hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  SEPTUM_HIP_ARGUMENTS(pitch);
  *pitch = (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment;
  size_t size = 0;
  SEPTUM_HIP_REQUIRE(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size), hipErrorOutOfMemory);
  return hipMalloc(pointer, size);
}

hipError_t hipMalloc3D(hipPitchedPtr* pointer, hipExtent extent) {
  SEPTUM_HIP_ARGUMENTS(pointer);
  size_t rows = 0;
  SEPTUM_HIP_REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), hipErrorOutOfMemory);
  *pointer = {nullptr, 0, extent.width, extent.height};
  return hipMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream) {
  SEPTUM_HIP_ARGUMENTS(pointer);
  *pointer = nullptr;
  return size == 0 ? hipSuccess : report(driver::allocateAsync(size, stream, *pointer));
}

hipError_t hipFree(void* pointer) { return report(driver::releaseDevice(pointer)); }
hipError_t hipHostFree(void* pointer) { return pointer ? report(driver::releaseHost(pointer)) : hipSuccess; }

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return pointer ? report(driver::releaseAsync(pointer, stream)) : hipSuccess;
}

hipError_t hipHostRegister(void* pointer, size_t size, unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(pointer && size > 0 && (flags & ~(hipHostRegisterPortable | hipHostRegisterMapped)) == 0);
  return report(driver::registerHost(pointer, size, flags));
}

hipError_t hipHostUnregister(void* pointer) {
  SEPTUM_HIP_ARGUMENTS(pointer);
  return report(driver::unregisterHost(pointer));
}

hipError_t hipHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(devicePointer && flags == 0);
  hipPointerAttribute_t attributes{};
  SEPTUM_HIP_TRY(describeHostMemory(hostPointer, attributes));
  *devicePointer = attributes.devicePointer;
  return hipSuccess;
}

hipError_t hipHostGetFlags(unsigned* flags, void* hostPointer) {
  SEPTUM_HIP_ARGUMENTS(flags);
  hipPointerAttribute_t attributes{};
  SEPTUM_HIP_TRY(describeHostMemory(hostPointer, attributes));
  *flags = attributes.allocationFlags;
  return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, void const* pointer) {
  SEPTUM_HIP_ARGUMENTS(attributes && pointer);
  *attributes = {};
  SEPTUM_HIP_TRY(driver::describePointer(pointer, *attributes));
  attributes->isManaged = attributes->type == hipMemoryTypeManaged ? 1 : 0;
  return hipSuccess;
}

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  size_t unwanted = 0;
  return report(driver::memoryInfo(free ? *free : unwanted, total ? *total : unwanted));
}

hipError_t hipMemPrefetchAsync(void const* pointer, size_t size, int device, hipStream_t stream) {
  SEPTUM_HIP_ARGUMENTS(pointer && size > 0);
  SEPTUM_HIP_TRY(checkDevice(device == hipCpuDeviceId ? 0 : device));
  return report(driver::prefetch(pointer, size, device, stream));
}

hipError_t hipMemAdvise(void const* pointer, size_t size, hipMemoryAdvise advice, int device) {
  SEPTUM_HIP_ARGUMENTS(pointer && size > 0);
  SEPTUM_HIP_TRY(checkDevice(device == hipCpuDeviceId ? 0 : device));
  return report(driver::advise(pointer, size, advice, device));
}

hipError_t hipMemcpy2DAsync(void* to,
                            size_t toPitch,
                            void const* from,
                            size_t fromPitch,
                            size_t width,
                            size_t height,
                            hipMemcpyKind kind,
                            hipStream_t stream) {
  SEPTUM_HIP_REQUIRE(kind >= hipMemcpyHostToHost && kind <= hipMemcpyDefault, hipErrorInvalidMemcpyDirection);
  if (width == 0 || height == 0) {
    return hipSuccess;
  }
  SEPTUM_HIP_ARGUMENTS(to && from);
  SEPTUM_HIP_REQUIRE(width <= toPitch && width <= fromPitch, hipErrorInvalidPitchValue);
  return report(driver::copy({to, toPitch, from, fromPitch, width, height, kind}, stream));
}

hipError_t hipMemcpy2D(
    void* to, size_t toPitch, void const* from, size_t fromPitch, size_t width, size_t height, hipMemcpyKind kind) {
  return thenWait(hipMemcpy2DAsync(to, toPitch, from, fromPitch, width, height, kind));
}

hipError_t hipMemcpyAsync(void* to, void const* from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

hipError_t hipMemcpyWithStream(void* to, void const* from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  return thenWait(hipMemcpyAsync(to, from, size, kind, stream), stream);
}

hipError_t hipMemcpy(void* to, void const* from, size_t size, hipMemcpyKind kind) {
  return hipMemcpyWithStream(to, from, size, kind, nullptr);
}

hipError_t hipMemcpy3DAsync(hipMemcpy3DParms const* copy, hipStream_t stream) {
  SEPTUM_HIP_ARGUMENTS(copy && fits(copy->dstPtr, copy->dstPos, copy->extent) &&
                       fits(copy->srcPtr, copy->srcPos, copy->extent));
  for (size_t slice = 0; slice < copy->extent.depth; ++slice) {
    SEPTUM_HIP_TRY(hipMemcpy2DAsync(rowOf(copy->dstPtr, copy->dstPos, slice), copy->dstPtr.pitch,
                                    rowOf(copy->srcPtr, copy->srcPos, slice), copy->srcPtr.pitch, copy->extent.width,
                                    copy->extent.height, copy->kind, stream));
  }
  return hipSuccess;
}

hipError_t hipMemcpy3D(hipMemcpy3DParms const* copy) { return thenWait(hipMemcpy3DAsync(copy)); }

hipError_t hipMemcpyPeerAsync(
    void* to, int toDevice, void const* from, int fromDevice, size_t size, hipStream_t stream) {
  SEPTUM_HIP_TRY(checkDevice(toDevice));
  SEPTUM_HIP_TRY(checkDevice(fromDevice));
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemcpyPeer(void* to, int toDevice, void const* from, int fromDevice, size_t size) {
  int current = 0;
  SEPTUM_HIP_TRY(driver::getDevice(current));
  // The copy follows the work of both devices, whichever is the current one.
  for (int const device : {fromDevice, toDevice}) {
    SEPTUM_HIP_TRY(hipSetDevice(device));
    hipError_t const waited = hipStreamSynchronize(nullptr);
    SEPTUM_HIP_TRY(hipSetDevice(current));
    SEPTUM_HIP_TRY(waited);
  }
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}

hipError_t hipGetSymbolAddress(void** pointer, Symbol symbol) {
  SEPTUM_HIP_ARGUMENTS(pointer);
  SEPTUM_HIP_TRY(locate(symbol));
  *pointer = addressIn(symbol, 0);
  return hipSuccess;
}

hipError_t hipGetSymbolSize(size_t* size, Symbol symbol) {
  SEPTUM_HIP_ARGUMENTS(size);
  SEPTUM_HIP_TRY(locate(symbol));
  SEPTUM_HIP_REQUIRE(symbol.size != Symbol::unknownSize, hipErrorInvalidSymbol);
  *size = symbol.size;
  return hipSuccess;
}

hipError_t hipMemcpyToSymbolAsync(
    Symbol symbol, void const* from, size_t size, size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  SEPTUM_HIP_TRY(locate(symbol, offset, size));
  SEPTUM_HIP_REQUIRE(kind != hipMemcpyHostToHost && kind != hipMemcpyDeviceToHost, hipErrorInvalidMemcpyDirection);
  return hipMemcpyAsync(addressIn(symbol, offset), from, size, kind, stream);
}

hipError_t hipMemcpyFromSymbolAsync(
    void* to, Symbol symbol, size_t size, size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  SEPTUM_HIP_TRY(locate(symbol, offset, size));
  SEPTUM_HIP_REQUIRE(kind != hipMemcpyHostToHost && kind != hipMemcpyHostToDevice, hipErrorInvalidMemcpyDirection);
  return hipMemcpyAsync(to, addressIn(symbol, offset), size, kind, stream);
}

hipError_t hipMemcpyToSymbol(Symbol symbol, void const* from, size_t size, size_t offset, hipMemcpyKind kind) {
  return thenWait(hipMemcpyToSymbolAsync(symbol, from, size, offset, kind));
}

hipError_t hipMemcpyFromSymbol(void* to, Symbol symbol, size_t size, size_t offset, hipMemcpyKind kind) {
  return thenWait(hipMemcpyFromSymbolAsync(to, symbol, size, offset, kind));
}

hipError_t hipMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, hipStream_t stream) {
  if (width == 0 || height == 0) {
    return hipSuccess;
  }
  SEPTUM_HIP_ARGUMENTS(to && width <= pitch);
  return report(driver::fill({to, pitch, static_cast<unsigned char>(value), width, height}, stream));
}

hipError_t hipMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return thenWait(hipMemset2DAsync(to, pitch, value, width, height));
}

hipError_t hipMemsetAsync(void* to, int value, size_t size, hipStream_t stream) {
  return hipMemset2DAsync(to, size, value, size, 1, stream);
}

hipError_t hipMemset(void* to, int value, size_t size) { return thenWait(hipMemsetAsync(to, value, size)); }

hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream) {
  SEPTUM_HIP_ARGUMENTS(fits(to, {}, extent));
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    SEPTUM_HIP_TRY(hipMemset2DAsync(rowOf(to, {}, slice), to.pitch, value, extent.width, extent.height, stream));
  }
  return hipSuccess;
}

hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent) {
  return thenWait(hipMemset3DAsync(to, value, extent));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return fillWords(to, value, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fillWords(to, value, count, stream);
}

hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
  return thenWait(hipMemsetD16Async(to, value, count));
}
hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  return thenWait(hipMemsetD32Async(to, value, count));
}

#endif
