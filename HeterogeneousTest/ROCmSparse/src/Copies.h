#pragma once

#include <cstddef>

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

// These are on the default stream, so they wait for its kernels and report their faults.
namespace septum::sparse::impl {

  template <class T>
  void copyToDevice(T const* host, DeviceBuffer<T>& device) {
    if (device.size() > 0) {
      hipCheck(hipMemcpy(device.data(), host, device.bytes(), hipMemcpyHostToDevice));
    }
  }

  template <class T>
  void copyToHost(DeviceBuffer<T> const& device, T* host) {
    if (device.size() > 0) {
      hipCheck(hipMemcpy(host, device.data(), device.bytes(), hipMemcpyDeviceToHost));
    }
  }

  template <class T>
  DeviceBuffer<T> deviceCopy(T const* host, std::size_t size) {
    DeviceBuffer<T> device(size);
    copyToDevice(host, device);
    return device;
  }

}  // namespace septum::sparse::impl
