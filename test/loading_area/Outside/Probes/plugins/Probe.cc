#include <cstdio>
#include <string>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "HeterogeneousCore/ROCmServices/interface/ROCmService.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "Outside/Probes/plugins/Launches.h"

namespace {

  class PROBE : public edm::global::EDAnalyzer<> {
  public:
    explicit PROBE(edm::ParameterSet const& parameters)
        : failure_(parameters.getUntrackedParameter<std::string>("failure", "")) {
      edm::Service<ROCmService> const service;
      bool refused = false;
      try {
        service->computeCapability(service->numberOfDevices());
      } catch (std::out_of_range const&) {
        refused = true;
      }
      std::printf("service: %p, %s, bad index %s\n", static_cast<void*>(&*service), service->backendName().c_str(),
                  refused ? "refused" : "accepted");
    }

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      PROBE_FUNCTION();
      septum::whenDone(nullptr, [](auto const&) {});  // So that the job may end with a completion outstanding.
      if (event.id().event() == 2 && failure_ == "exception") {
        throw cms::Exception("OnPurpose");
      }
      if (event.id().event() == 2 && failure_ == "hip") {
        hipCheck(hipSetDevice(-1));
      }
    }

  private:
    std::string failure_;
  };

  using InBothLibraries = PROBE;

}  // namespace

#define DEFINE_EXPANDED_MODULE(name) DEFINE_FWK_MODULE(name)
DEFINE_EXPANDED_MODULE(PROBE);
DEFINE_FWK_MODULE(InBothLibraries);
