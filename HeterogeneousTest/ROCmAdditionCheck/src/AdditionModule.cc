#include "HeterogeneousTest/ROCmAdditionCheck/interface/AdditionModule.h"

#include <cstdio>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "HeterogeneousCore/ROCmServices/interface/ROCmInterface.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"

namespace septum::internal {
  namespace {

    std::uint64_t seedOf(edm::EventID const& id) {
      constexpr std::uint64_t oddMultiplier = 0x9e3779b97f4a7c15;
      return ((std::uint64_t{id.run()} << 32 | id.luminosityBlock()) * oddMultiplier) ^ id.event();
    }

    std::string counted(std::uint64_t count, std::string const& noun) {
      return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
    }

    // In one call, so that lines from several threads do not mix; at once, so that a log keeps its order.
    void printLine(std::string const& line) {
      std::fputs((line + '\n').c_str(), stdout);
      std::fflush(stdout);
    }

  }  // namespace

  AdditionModule::AdditionModule(edm::ParameterSet const& parameters, Addition<float> addition)
      : name_(parameters.getParameter<std::string>("@module_type")),
        size_(parameters.getParameter<std::uint32_t>("size")),
        addition_(addition) {}

  void AdditionModule::fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<std::uint32_t>("size", 1024 * 1024)->setComment("The length of the vectors added in each event.");
    descriptions.addWithDefaultLabel(description);
  }

  void AdditionModule::analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const {
    auto const prefix = name_ + ": event " + std::to_string(event.id().event());
    if (edm::Service<ROCmInterface> const service; !service || !service->enabled()) {
      printLine(prefix + " skipped, as ROCmService is " + (service ? "disabled" : "not configured"));
      return;
    }
    ++started_;
    check(addition_, size_, seedOf(event.id()));
    ++verified_;
    printLine(prefix + " passed");
  }

  void AdditionModule::endJob() {
    if (started_ == 0) {
      printLine(name_ + ": nothing was verified");
      return;
    }
    auto const failed = started_ - verified_;
    printLine(name_ + ": verified " + counted(verified_ * size_, "sum") + " in " + counted(verified_, "event") +
              " on " + describeDevice() + (failed > 0 ? "; " + counted(failed, "event") + " FAILED" : ""));
  }

}  // namespace septum::internal
