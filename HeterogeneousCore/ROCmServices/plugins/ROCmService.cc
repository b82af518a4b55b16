#include <array>
#include <stdexcept>
#include <string>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/ROCmServices/interface/ROCmInterface.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceSettings.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Survey.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {
  namespace {

    constexpr char const* category = "ROCmService";
    constexpr int leaveAlone = -1;
    constexpr std::size_t mebibyte = 1 << 20;

    struct Limit {
      char const* name;
      hipLimit_t id;
    };
    constexpr std::array limits{Limit{"hipLimitStackSize", hipLimitStackSize},
                                Limit{"hipLimitMallocHeapSize", hipLimitMallocHeapSize}};

    void setLimit(Limit const& limit, int bytes) {
      if (bytes == leaveAlone) {
        return;
      }
      auto const result = bytes < 0 ? hipErrorInvalidValue : hipDeviceSetLimit(limit.id, bytes);
      if (result == hipSuccess) {
        return;
      }
      static_cast<void>(hipGetLastError());
      if (result != hipErrorUnsupportedLimit) {
        throw edm::Exception(edm::errors::Configuration)
            << "ROCmService cannot set limits." << limit.name << " to " << bytes << " (" << hipGetErrorName(result)
            << "). It is a number of bytes, or -1 to leave the limit alone.";
      }
      edm::LogWarning(category) << limit.name << " is ignored: this runtime cannot set it";
    }

    // Free memory and limits of the current device.
    std::string details() {
      std::size_t free = 0;
      std::size_t total = 0;
      hipCheck(hipMemGetInfo(&free, &total));
      auto text = "\n  free memory: " + std::to_string(free / mebibyte) + " MiB";
      for (auto const& limit : limits) {
        std::size_t bytes = 0;
        bool const known = hipDeviceGetLimit(&bytes, limit.id) == hipSuccess;
        text += std::string("\n  ") + limit.name + ": " + (known ? std::to_string(bytes) + " bytes" : "unknown");
      }
      static_cast<void>(hipGetLastError());
      return text;
    }

    class DeviceService final : public ROCmInterface {
    public:
      static constexpr bool keepsNothingForEvents = true;

      explicit DeviceService(edm::ParameterSet const& parameters) {
        if (!parameters.getUntrackedParameter<bool>("enabled")) {
          edm::LogInfo(category) << "ROCmService is disabled by its configuration";
        } else if (survey().status != PlatformStatus::Success) {
          edm::LogWarning(category) << "ROCmService is disabled: " << survey().problem;
        } else {
          devices_ = survey().devices;
          prepareDevices(parameters.getUntrackedParameter<edm::ParameterSet>("limits"),
                         parameters.getUntrackedParameter<bool>("verbose"));
        }
        auto const allocator = parameters.getUntrackedParameter<edm::ParameterSet>("allocator");
        deviceSettings() = {.deviceBytes = allocator.getUntrackedParameter<unsigned>("deviceMiB") * mebibyte,
                            .pinnedBytes = allocator.getUntrackedParameter<unsigned>("pinnedMiB") * mebibyte,
                            .isSynchronous = parameters.getUntrackedParameter<bool>("synchronous"),
                            .logsStatistics = parameters.getUntrackedParameter<bool>("statistics")};
      }

      ~DeviceService() override {
        deviceSettings() = {};
        finishCompletions();
        for (int device = numberOfDevices() - 1; device >= 0; --device) {
          // A fault that a module has reported is seen again here, and must not change how the job ends.
          if (hipSetDevice(device) == hipSuccess) {
            if (auto const result = hipDeviceSynchronize(); result != hipSuccess) {
              edm::LogWarning(category) << "device " << device << " ends the job with " << hipGetErrorName(result);
            }
            static_cast<void>(hipDeviceReset());
          }
        }
      }

      static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
        edm::ParameterSetDescription limitValues;
        for (auto const& limit : limits) {
          limitValues.addUntracked<int>(limit.name, leaveAlone)->setComment("In bytes; -1 leaves the limit alone.");
        }
        edm::ParameterSetDescription allocator;
        allocator.addUntracked<unsigned>("deviceMiB", 0)->setComment("The most to hold of each device; 0 for no cap.");
        allocator.addUntracked<unsigned>("pinnedMiB", 0)->setComment("The most pinned memory to hold; 0 for no cap.");
        edm::ParameterSetDescription description;
        description.addUntracked<bool>("enabled", true);
        description.addUntracked<bool>("verbose", false)->setComment("Also log each device's free memory and limits.");
        description.addUntracked<edm::ParameterSetDescription>("limits", limitValues);
        description.addUntracked<edm::ParameterSetDescription>("allocator", allocator);
        description.addUntracked<bool>("synchronous", false)
            ->setComment(
                "Run device modules one at a time and wait for each kernel, so that a fault names its module.");
        description.addUntracked<bool>("statistics", false)
            ->setComment("At the end, log the memory, copies and waits of device modules.");
        descriptions.add("ROCmService", description);
      }

      bool enabled() const override { return !devices_.empty(); }
      int numberOfDevices() const override { return static_cast<int>(devices_.size()); }
      std::string backendName() const override { return std::string(septum::backendName()); }

      std::pair<int, int> computeCapability(int device) const override {
        if (device < 0 || device >= numberOfDevices()) {
          throw std::out_of_range("ROCmService was asked about device " + std::to_string(device) + " but has " +
                                  std::to_string(numberOfDevices()));
        }
        return {devices_[device].major, devices_[device].minor};
      }

    private:
      void prepareDevices(edm::ParameterSet const& limitValues, bool verbose) const {
        int runtime = 0;
        int driver = 0;
        hipCheck(hipRuntimeGetVersion(&runtime));
        hipCheck(hipDriverGetVersion(&driver));
        auto report = backendName() + " back end, runtime version " + std::to_string(runtime) + ", driver version " +
                      std::to_string(driver);
        for (int index = 0; index < numberOfDevices(); ++index) {
          hipCheck(hipSetDevice(index));
          for (auto const& limit : limits) {
            setLimit(limit, limitValues.getUntrackedParameter<int>(limit.name));
          }
          auto const& device = devices_[index];
          report += "\ndevice " + std::to_string(index) + ": " + device.name + " (" + device.architecture + "), " +
                    std::to_string(device.memory / mebibyte) + " MiB" + (verbose ? details() : "");
        }
        hipCheck(hipSetDevice(0));
        edm::LogInfo(category) << report;
      }

      std::vector<DeviceInfo> devices_;
    };

    using DeviceServiceMaker = edm::serviceregistry::ParameterSetMaker<ROCmInterface, DeviceService>;

  }  // namespace
}  // namespace septum::internal

DEFINE_FWK_SERVICE_MAKER(ROCmService, septum::internal::DeviceServiceMaker);
