#pragma once

namespace septum::internal {

  int deviceCount();

  /// Whether kernels use the host's memory where it lies, so that nothing is copied.
  bool kernelsUseHostMemory();

  /// Makes a device the thread's current one for a scope.
  class DeviceScope {
  public:
    explicit DeviceScope(int device);
    DeviceScope(DeviceScope const&) = delete;
    DeviceScope& operator=(DeviceScope const&) = delete;
    ~DeviceScope();

  private:
    int device_, outer_ = 0;
  };

}  // namespace septum::internal
