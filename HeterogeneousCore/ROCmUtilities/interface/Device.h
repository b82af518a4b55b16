#pragma once

#include <string>

namespace septum {

  // The calling thread's current device, for reports: "NVIDIA H200 (sm_90, cuda back end)".
  std::string describeDevice();

}  // namespace septum
