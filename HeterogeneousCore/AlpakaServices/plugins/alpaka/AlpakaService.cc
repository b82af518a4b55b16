#include "HeterogeneousCore/AlpakaServices/interface/alpaka/AlpakaService.h"

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "HeterogeneousCore/AlpakaInterface/interface/devices.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {
  namespace {

    constexpr char const* serviceName = ALPAKA_TYPE_ALIAS_NAME(AlpakaService);

    class ConfiguredService final : public AlpakaService {
    public:
      static constexpr bool keepsNothingForEvents = true;

      explicit ConfiguredService(edm::ParameterSet const& parameters)
          : AlpakaService(parameters.getUntrackedParameter<bool>("enabled") && !devices().empty()) {
        edm::LogInfo log("AlpakaService");
        log << serviceName;
        if (!enabled()) {
          log << (parameters.getUntrackedParameter<bool>("enabled") ? " has no device" : " is disabled");
          return;
        }
        log << " has these devices:";
        for (Device const& device : devices()) {
          log << "\n  " << alpaka::getName(device);
          if (parameters.getUntrackedParameter<bool>("verbose"))
            log << ", " << (alpaka::getMemBytes(device) >> 20) << " MiB, warps of "
                << alpaka::getPreferredWarpSize(device);
        }
      }

      static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
        edm::ParameterSetDescription description;
        description.addUntracked<bool>("enabled", true);
        description.addUntracked<bool>("verbose", false)->setComment("Also log each device's memory and warp size.");
        descriptions.add(serviceName, description);
      }

    private:
      static std::vector<Device> const& devices() { return cms::alpakatools::devices<Platform>(); }
    };

    using Maker = edm::serviceregistry::ParameterSetMaker<AlpakaService, ConfiguredService>;

  }  // namespace
}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

// One more step, so that the name is expanded before it is quoted.
#define DEFINE_SERVICE(name) DEFINE_FWK_SERVICE_MAKER(name, ALPAKA_ACCELERATOR_NAMESPACE::Maker)
DEFINE_SERVICE(ALPAKA_TYPE_ALIAS(AlpakaService));
