#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousTest/ROCmAdditionCheck/interface/Check.h"

namespace septum::internal {

  // Checks an addition in every event, with inputs that depend on the event's id alone, and reports at the end.
  class AdditionModule : public edm::global::EDAnalyzer<> {
  public:
    AdditionModule(edm::ParameterSet const& parameters, Addition<float> addition);

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions);

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override;
    void endJob() override;

  private:
    std::string const name_;
    std::uint32_t const size_;
    Addition<float> const addition_;
    mutable std::atomic<std::uint64_t> started_ = 0;
    mutable std::atomic<std::uint64_t> verified_ = 0;
  };

}  // namespace septum::internal
