#include "HeterogeneousCore/ROCmUtilities/src/Survey.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "FWCore/Utilities/src/Names.h"
#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousCore/ROCmUtilities/interface/requireDevices.h"

#define SEPTUM_QUOTE(text) #text
#define SEPTUM_EXPAND_AND_QUOTE(macro) SEPTUM_QUOTE(macro)

namespace septum::internal {
  namespace {

    int nvidiaGeneration(std::string_view architecture) {
      int number = 0;
      architecture.remove_prefix(std::string_view("sm_").size());
      std::from_chars(architecture.data(), architecture.data() + architecture.size(), number);
      return number;
    }

    // gfx9-generic stands for gfx9XY, and gfx10-3-generic for gfx103Y.
    bool isOfAmdFamily(std::string_view generic, std::string_view device) {
      std::string family(generic.substr(0, generic.rfind('-')));
      auto const freeDigits = std::erase(family, '-') == 0 ? 2U : 1U;
      return device.starts_with(family) && device.size() == family.size() + freeDigits;
    }

    DeviceInfo inspect(int index) {
      hipDeviceProp_t properties;
      hipCheck(hipGetDeviceProperties(&properties, index));
      auto const architecture = split(properties.gcnArchName, ':').front();  // Features follow the colon.
      return {properties.name, architecture, properties.major, properties.minor, properties.totalGlobalMem};
    }

    Survey takeSurvey() {
      std::string const backend(backendName());
      int count = 0;
      if (auto const result = hipGetDeviceCount(&count); result != hipSuccess && result != hipErrorNoDevice) {
        return {PlatformStatus::RuntimeNotAvailable,
                "the " + backend + " runtime cannot start (" + hipGetErrorName(result) + ": " +
                    hipGetErrorString(result) + "); install a GPU driver at least as new as the runtime",
                {}};
      }
      try {
        std::vector<DeviceInfo> devices;
        devices.reserve(count);
        for (int index = 0; index < count; ++index) {
          devices.push_back(inspect(index));
        }
        return assess(backend, split(SEPTUM_EXPAND_AND_QUOTE(SEPTUM_ARCHITECTURES), '+'), std::move(devices));
      } catch (std::runtime_error const& error) {
        return {PlatformStatus::RuntimeNotAvailable, error.what(), {}};
      }
    }

  }  // namespace

  bool runsOn(std::string_view built, std::string_view device) {
    if (built.starts_with("sm_") && device.starts_with("sm_")) {
      // The driver compiles PTX for later GPUs, unless it is tied to one architecture (a) or one family (f).
      auto const from = nvidiaGeneration(built);
      auto const to = nvidiaGeneration(device);
      return built.ends_with('a') ? from == to : from <= to && (!built.ends_with('f') || from / 10 == to / 10);
    }
    return built.ends_with("-generic") ? isOfAmdFamily(built, device) : built == device;
  }

  Survey assess(std::string_view backend, std::vector<std::string> const& built, std::vector<DeviceInfo> devices) {
    std::string const name(backend);
    std::string const visible = backend == "cuda" ? "CUDA_VISIBLE_DEVICES" : "HIP_VISIBLE_DEVICES";
    if (devices.empty()) {
      return {PlatformStatus::DevicesNotAvailable,
              "the " + name + " runtime finds no device; check " + visible + " and your access to the driver's files",
              {}};
    }
    std::string problem;
    auto needed = built;
    for (std::size_t index = 0; index < devices.size(); ++index) {
      auto& device = devices[index];
      device.supported =
          std::ranges::any_of(built, [&](auto const& code) { return runsOn(code, device.architecture); });
      if (!device.supported) {
        problem += "device " + std::to_string(index) + " (" + device.name + ") is " + device.architecture + ", ";
        if (std::ranges::find(needed, device.architecture) == needed.end()) {
          needed.push_back(device.architecture);
        }
      }
    }
    if (problem.empty()) {
      return {PlatformStatus::Success, {}, std::move(devices)};
    }
    problem += "but the " + name + " back end was built for " + join(built) +
               "; rebuild with `./septum build --backends cpu," + name + " --arch " + join(needed, ",") + "`";
    if (std::ranges::any_of(devices, &DeviceInfo::supported)) {
      problem += ", or choose among the devices with " + visible;
    }
    return {PlatformStatus::DevicesNotAvailable, problem, std::move(devices)};
  }

  Survey const& survey() {
    static Survey const result = takeSurvey();
    return result;
  }

}  // namespace septum::internal

std::string septum::describeDevice() {
  int index = 0;
  hipCheck(hipGetDevice(&index));
  auto const& device = internal::survey().devices.at(index);
  return device.name + " (" + device.architecture + ", " + std::string(backendName()) + " back end)";
}

bool cms::rocmtest::testDevices() {
  auto const& survey = septum::internal::survey();
  if (survey.status != PlatformStatus::Success) {
    std::fprintf(stderr, "Skipped for want of a usable device: %s\n", survey.problem.c_str());
    return false;
  }
  [[maybe_unused]] static int const once = std::printf("Testing on %s\n", septum::describeDevice().c_str());
  return true;
}

void cms::rocmtest::requireDevices() {
  if (!testDevices()) {
    std::exit(EXIT_SUCCESS);
  }
}
