#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "FWCore/Utilities/interface/Names.h"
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

    struct AmdFamily {
      std::string_view generic;
      std::string_view members;
    };

    // As LLVM defines them. The numbers do not tell: gfx908 and gfx90a are in none.
    constexpr AmdFamily amdFamilies[] = {
        {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
        {"gfx9-4-generic", "gfx940 gfx941 gfx942 gfx950"},
        {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
        {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
        {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
        {"gfx12-generic", "gfx1200 gfx1201"}};

    bool hasWord(std::vector<std::string> const& words, std::string_view word) {
      return std::ranges::find(words, word) != words.end();
    }

    bool isOfAmdFamily(std::string_view generic, std::string_view processor) {
      return std::ranges::any_of(amdFamilies, [&](AmdFamily const& family) {
        return family.generic == generic && hasWord(split(family.members, ' '), processor);
      });
    }

    std::string_view withoutFeatures(std::string_view target) { return target.substr(0, target.find(':')); }

    DeviceInfo inspect(int index) {
      hipDeviceProp_t properties;
      hipCheck(hipGetDeviceProperties(&properties, index));
      std::string const target = properties.gcnArchName;
      std::string const architecture(withoutFeatures(target));
      return {.name = properties.name,
              .architecture = architecture,
              .features = target.substr(architecture.size()),
              .major = properties.major,
              .minor = properties.minor,
              .memory = properties.totalGlobalMem};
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
        return assess(backend, split(SEPTUM_EXPAND_AND_QUOTE(SEPTUM_ARCHITECTURES), '/'), std::move(devices));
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
    // A feature that the code names, such as xnack+, must be set so on the device. One that it leaves out may be
    // either.
    auto const needed = split(built, ':'), present = split(device, ':');
    return (needed.front() == present.front() || isOfAmdFamily(needed.front(), present.front())) &&
           std::all_of(needed.begin() + 1, needed.end(),
                       [&](auto const& feature) { return hasWord(present, feature); });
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
      auto const target = device.architecture + device.features;
      device.supported = std::ranges::any_of(built, [&](auto const& code) { return runsOn(code, target); });
      if (!device.supported) {
        problem += "device " + std::to_string(index) + " (" + device.name + ") is " + target + ", ";
        // The compiler refuses one processor both with and without a feature.
        std::erase_if(needed, [&](auto const& code) { return withoutFeatures(code) == device.architecture; });
        needed.push_back(device.architecture);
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
