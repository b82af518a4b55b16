#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"

namespace {
  constexpr int usageError = 64;  // Not a PlatformStatus.
  constexpr char const* usage =
      "usage: rocmIsEnabled [--describe]\n"
      "Exits with 0 if this back end can run kernels here, 2 without its driver, 3 without a device that it suits.\n"
      "  --describe  also lists the devices, or says what is wrong\n";
}  // namespace

// Not through runTool, whose exit status 1 for a bad option is a PlatformStatus.
int main(int argc, char** argv) {
  std::string_view const option = argc > 1 ? argv[1] : "";
  bool const describe = option == "--describe";
  if (argc > (describe ? 2 : 1)) {
    bool const asked = option == "-h" || option == "--help";
    std::fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : usageError;
  }

  // A portable package's test asks in order to learn which back end its modules will get.
  if (!describe && std::getenv("SCRAM_ALPAKA_BACKEND") != nullptr && septum::backendName() != "rocm") {
    return PlatformStatus::DevicesNotAvailable;
  }

  auto const& survey = septum::internal::survey();
  if (describe && survey.status != PlatformStatus::Success) {
    std::fprintf(stderr, "%s\n", survey.problem.c_str());
  } else if (describe) {
    for (auto const& device : survey.devices) {
      std::printf("%s (%s)\n", device.name.c_str(), device.architecture.c_str());
    }
  }
  return survey.status;
}
