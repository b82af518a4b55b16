#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceAccess.h"

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  int deviceCount() {
    int devices = 0;
    hipCheck(hipGetDeviceCount(&devices));
    return devices;
  }

  bool kernelsUseHostMemory() {
    // The checking mode and several CPU devices are there to test what a GPU needs.
    static bool const answer = backendName() == "cpu" && deviceCount() == 1 && !isChecking();
    return answer;
  }

  DeviceScope::DeviceScope(int device) : device_(device) {
    hipCheck(hipGetDevice(&outer_));
    if (device_ != outer_)
      hipCheck(hipSetDevice(device_));
  }

  DeviceScope::~DeviceScope() {
    if (device_ != outer_)
      static_cast<void>(hipSetDevice(outer_));
  }

}  // namespace septum::internal
