#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "HeterogeneousCore/Common/interface/PlatformStatus.h"

// Which devices there are, and whether they can run our code. It is decided from the architectures' names and needs no
// device code in the process, because AMD's runtime aborts when it finds code that fits none of its devices.
namespace septum::internal {

  struct DeviceInfo {
    std::string name;
    std::string architecture;   // "gfx90a", "sm_90" or "x86-64"
    std::string features = {};  // ":sramecc+:xnack-"
    int major = 0;
    int minor = 0;
    std::size_t memory = 0;
    bool supported = false;
  };

  struct Survey {
    PlatformStatus status = PlatformStatus::Success;
    std::string problem;  // cause and remedy, unless the status is Success
    std::vector<DeviceInfo> devices;
  };

  Survey const& survey();

  // Whether code built for one architecture runs on a device of another. Both may have features.
  bool runsOn(std::string_view built, std::string_view device);

  // Succeeds only if every device is supported, since a job may use any of them.
  Survey assess(std::string_view backend, std::vector<std::string> const& built, std::vector<DeviceInfo> devices);

}  // namespace septum::internal
