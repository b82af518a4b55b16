#include <cstdio>
#include <cstdlib>

#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"

int main() {
  auto const& survey = septum::internal::survey();
  if (survey.devices.empty()) {
    std::fprintf(stderr, "rocmComputeCapabilities: %s\n", survey.problem.c_str());
    return EXIT_FAILURE;
  }
  int index = 0;
  for (auto const& device : survey.devices) {
    std::printf("%4d %10s    %s%s\n", index++, device.architecture.c_str(), device.name.c_str(),
                device.supported ? "" : " (unsupported)");
  }
  return EXIT_SUCCESS;
}
