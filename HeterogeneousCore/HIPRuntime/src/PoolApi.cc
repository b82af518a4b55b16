// Memory pools. ROCm has these functions itself.
#ifndef SEPTUM_BACKEND_ROCM

#include <cstdint>
#include <span>

#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

using namespace septum::internal;

namespace {
  hipError_t checkLocation(hipMemLocation const& location) {
    return location.type == hipMemLocationTypeDevice && checkDevice(location.id) == hipSuccess ? hipSuccess
                                                                                               : hipErrorInvalidValue;
  }

  bool isPoolAttribute(hipMemPoolAttr attribute) {
    return attribute >= hipMemPoolReuseFollowEventDependencies && attribute <= hipMemPoolAttrUsedMemHigh;
  }
}  // namespace

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device) {
  SEPTUM_HIP_ARGUMENTS(pool);
  SEPTUM_HIP_TRY(checkDevice(device));
  return report(driver::defaultPool(device, *pool));
}

hipError_t hipDeviceGetMemPool(hipMemPool_t* pool, int device) {
  SEPTUM_HIP_ARGUMENTS(pool);
  SEPTUM_HIP_TRY(checkDevice(device));
  return report(driver::currentPool(device, *pool));
}

hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
  SEPTUM_HIP_ARGUMENTS(pool);
  SEPTUM_HIP_TRY(checkDevice(device));
  return report(driver::choosePool(device, pool));
}

hipError_t hipMemPoolCreate(hipMemPool_t* pool, hipMemPoolProps const* properties) {
  SEPTUM_HIP_ARGUMENTS(pool && properties && properties->allocType == hipMemAllocationTypePinned &&
                       properties->handleTypes == hipMemHandleTypeNone);
  SEPTUM_HIP_TRY(checkLocation(properties->location));
  return report(driver::createPool(properties->location.id, properties->maxSize, *pool));
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
  SEPTUM_HIP_ARGUMENTS(pool);
  return report(driver::destroyPool(pool));
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t keptBytes) {
  SEPTUM_HIP_ARGUMENTS(pool);
  return report(driver::trimPool(pool, keptBytes));
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  SEPTUM_HIP_ARGUMENTS(pool && value && isPoolAttribute(attribute));
  return report(driver::getPoolAttribute(pool, attribute, value));
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  SEPTUM_HIP_ARGUMENTS(pool && value && isPoolAttribute(attribute));
  // Of the statistics, only a peak can be set, and only to zero.
  bool const isPeak = attribute == hipMemPoolAttrReservedMemHigh || attribute == hipMemPoolAttrUsedMemHigh;
  SEPTUM_HIP_ARGUMENTS(attribute <= hipMemPoolAttrReleaseThreshold ||
                       (isPeak && *static_cast<std::uint64_t*>(value) == 0));
  return report(driver::setPoolAttribute(pool, attribute, value));
}

hipError_t hipMemPoolGetAccess(hipMemAccessFlags* flags, hipMemPool_t pool, hipMemLocation* location) {
  SEPTUM_HIP_ARGUMENTS(flags && pool && location);
  SEPTUM_HIP_TRY(checkLocation(*location));
  return report(driver::getPoolAccess(pool, location->id, *flags));
}

hipError_t hipMemPoolSetAccess(hipMemPool_t pool, hipMemAccessDesc const* accesses, size_t count) {
  SEPTUM_HIP_ARGUMENTS(pool && (accesses || count == 0));
  for (hipMemAccessDesc const& access : std::span(accesses, count)) {
    SEPTUM_HIP_TRY(checkLocation(access.location));
    SEPTUM_HIP_TRY(driver::setPoolAccess(pool, access.location.id, access.flags));
  }
  return hipSuccess;
}

hipError_t hipMallocFromPoolAsync(void** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  SEPTUM_HIP_ARGUMENTS(pointer && pool);
  *pointer = nullptr;
  return size == 0 ? hipSuccess : report(driver::allocateFromPool(pool, size, stream, *pointer));
}
#endif
