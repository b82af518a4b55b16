// Errors and devices. ROCm has these functions itself.
#ifndef SEPTUM_BACKEND_ROCM

#include <cstdio>
#include <utility>

#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

using namespace septum::internal;

namespace {
  constinit thread_local hipError_t lastError = hipSuccess;

  struct ErrorText {
    hipError_t error;
    char const* name;
    char const* description;
  };

  ErrorText const& textOf(hipError_t error) {
#define SEPTUM_HIP_TEXT(name, value, text) {hipError##name, "hipError" #name, text},
    static constexpr ErrorText texts[] = {{hipSuccess, "hipSuccess", "no error"}, SEPTUM_HIP_ERRORS(SEPTUM_HIP_TEXT)};
    for (auto const& text : texts) {
      if (text.error == error) {
        return text;
      }
    }
    return texts[std::size(texts) - 1];
  }

  hipDeviceProp_t const& propertiesOf(int device) { return driver::inventory().devices[device]; }
}  // namespace

hipError_t septum::internal::report(hipError_t error) {
  if (error != hipSuccess && error != hipErrorNotReady) {
    driver::takeLaunchError();  // it is the older one
    lastError = error;
  }
  return error;
}

hipError_t septum::internal::checkDevice(int device) {
  auto const& inventory = driver::inventory();
  if (inventory.error != hipSuccess) {
    return inventory.error;
  }
  return device >= 0 && std::cmp_less(device, inventory.devices.size()) ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipPeekAtLastError() {
  report(driver::takeLaunchError());
  return lastError;
}

hipError_t hipGetLastError() {
  hipPeekAtLastError();
  return std::exchange(lastError, hipSuccess);
}

char const* hipGetErrorName(hipError_t error) { return textOf(error).name; }
char const* hipGetErrorString(hipError_t error) { return textOf(error).description; }

hipError_t hipInit(unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(flags == 0);
  return report(driver::inventory().error);
}

hipError_t hipDriverGetVersion(int* version) {
  SEPTUM_HIP_ARGUMENTS(version);
  *version = driver::inventory().driverVersion;
  return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int* version) {
  SEPTUM_HIP_ARGUMENTS(version);
  *version = driver::inventory().runtimeVersion;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
  SEPTUM_HIP_ARGUMENTS(count);
  *count = static_cast<int>(driver::inventory().devices.size());
  return report(driver::inventory().error);
}

hipError_t hipGetDevice(int* device) {
  SEPTUM_HIP_ARGUMENTS(device);
  return report(driver::getDevice(*device));
}

hipError_t hipSetDevice(int device) {
  SEPTUM_HIP_TRY(checkDevice(device));
  return report(driver::setDevice(device));
}

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  SEPTUM_HIP_ARGUMENTS(device);
  SEPTUM_HIP_TRY(checkDevice(ordinal));
  *device = ordinal;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  SEPTUM_HIP_ARGUMENTS(properties);
  SEPTUM_HIP_TRY(checkDevice(device));
  *properties = propertiesOf(device);
  constexpr bool yes = true;
  properties->arch = {yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, yes, false, false};
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  SEPTUM_HIP_ARGUMENTS(value);
  SEPTUM_HIP_TRY(checkDevice(device));
  auto const& properties = propertiesOf(device);
#define SEPTUM_HIP_VALUE(member, type, attribute, cuda) static_cast<int>(properties.member),
  // In the order of hipDeviceAttribute_t.
  int const values[] = {properties.maxThreadsDim[0],
                        properties.maxThreadsDim[1],
                        properties.maxThreadsDim[2],
                        properties.maxGridSize[0],
                        properties.maxGridSize[1],
                        properties.maxGridSize[2],
                        properties.cooperativeMultiDeviceLaunch,
                        SEPTUM_HIP_PROPERTIES(SEPTUM_HIP_VALUE)};
  SEPTUM_HIP_ARGUMENTS(static_cast<size_t>(attribute) < std::size(values));
  *value = values[attribute];
  return hipSuccess;
}

hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device) {
  SEPTUM_HIP_ARGUMENTS(name && length > 0);
  SEPTUM_HIP_TRY(checkDevice(device));
  std::snprintf(name, length, "%s", propertiesOf(device).name);
  return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  SEPTUM_HIP_ARGUMENTS(bytes);
  SEPTUM_HIP_TRY(checkDevice(device));
  *bytes = propertiesOf(device).totalGlobalMem;
  return hipSuccess;
}

hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  SEPTUM_HIP_TRY(hipDeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device));
  return hipDeviceGetAttribute(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

hipError_t hipDeviceGetPCIBusId(char* id, int length, int device) {
  SEPTUM_HIP_ARGUMENTS(id && length > 0);
  SEPTUM_HIP_TRY(checkDevice(device));
  auto const& place = propertiesOf(device);
  SEPTUM_HIP_ARGUMENTS(
      std::snprintf(id, length, "%04x:%02x:%02x.0", place.pciDomainID, place.pciBusID, place.pciDeviceID) < length);
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() { return report(driver::synchronizeDevice()); }
hipError_t hipDeviceReset() { return report(driver::resetDevice()); }

hipError_t hipSetDeviceFlags(unsigned flags) {
  SEPTUM_HIP_ARGUMENTS((flags & ~(hipDeviceScheduleMask | hipDeviceMapHost)) == 0);
  return report(driver::setDeviceFlags(flags));
}

hipError_t hipGetDeviceFlags(unsigned* flags) {
  SEPTUM_HIP_ARGUMENTS(flags);
  return report(driver::getDeviceFlags(*flags));
}

hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit) {
  SEPTUM_HIP_ARGUMENTS(value);
  SEPTUM_HIP_REQUIRE(limit >= hipLimitStackSize && limit <= hipLimitMallocHeapSize, hipErrorUnsupportedLimit);
  return report(driver::getLimit(limit, *value));
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  SEPTUM_HIP_REQUIRE(limit >= hipLimitStackSize && limit <= hipLimitMallocHeapSize, hipErrorUnsupportedLimit);
  return report(driver::setLimit(limit, value));
}

// A hint, which AMD's devices ignore too.
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t /*preference*/) { return report(driver::inventory().error); }

hipError_t hipDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  SEPTUM_HIP_ARGUMENTS(canAccess);
  SEPTUM_HIP_TRY(checkDevice(device));
  SEPTUM_HIP_TRY(checkDevice(peer));
  return report(driver::canAccessPeer(device, peer, *canAccess));
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  SEPTUM_HIP_ARGUMENTS(flags == 0);
  SEPTUM_HIP_TRY(checkDevice(peer));
  return report(driver::setPeerAccess(peer, true));
}

hipError_t hipDeviceDisablePeerAccess(int peer) {
  SEPTUM_HIP_TRY(checkDevice(peer));
  return report(driver::setPeerAccess(peer, false));
}

#endif
