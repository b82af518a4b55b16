#include <algorithm>
#include <memory>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/TriggerNamesService.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"

#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

namespace septum::internal {

  /// Counts the events that pass each filter of some Paths. The configuration adds it to a job with data sets.
  /// A stream counts each event only at the last step that it has reached.
  class CutFlowCounter : public edm::global::EDAnalyzer<edm::StreamCache<std::vector<CutFlow>>> {
  public:
    explicit CutFlowCounter(edm::ParameterSet const& parameters)
        : results_(consumes(parameters.getParameter<edm::InputTag>("results"))) {
      if (dataSets().empty())
        throw edm::Exception(edm::errors::Configuration, "Cut flows are counted only in a job with data sets.");
      edm::Service<edm::service::TriggerNamesService> const names;
      for (auto const& each : parameters.getParameterSetVector("cutFlows")) {
        CutFlow& flow = empty_.emplace_back(CutFlow{each.getParameter<std::string>("path"), {{"all"}}});
        for (auto const& step : each.getParameter<std::vector<std::string>>("steps"))
          flow.steps.push_back({step});
        paths_.push_back({static_cast<unsigned>(names->findTrigPath(flow.name)),
                          each.getParameter<std::vector<unsigned>>("positions")});
      }
      Ledger::ofJob()->declareCutFlows(empty_);
    }

  private:
    struct Path {
      unsigned index;
      /// Those of its filters, rising.
      std::vector<unsigned> positions;
    };

    std::unique_ptr<std::vector<CutFlow>> beginStream(edm::StreamID) const override {
      return std::make_unique<std::vector<CutFlow>>(empty_);
    }

    void analyze(edm::StreamID stream, edm::Event const& event, edm::EventSetup const&) const override {
      auto const& results = event.get(results_);
      double const weight = event.get(weight_);
      auto flow = streamCache(stream)->begin();
      for (auto const& [index, positions] : paths_) {
        auto const stop =
            results.accept(index) ? positions.end() : std::ranges::lower_bound(positions, results.index(index));
        auto& last = (flow++)->steps.at(stop - positions.begin());
        last.events += 1;
        last.sumOfWeights += weight;
        last.sumOfSquares += weight * weight;
      }
    }

    void streamEndRun(edm::StreamID stream, edm::Run const&, edm::EventSetup const&) const override {
      auto counted = std::exchange(*streamCache(stream), empty_);
      for (CutFlow& flow : counted)
        for (std::size_t step = flow.steps.size() - 1; step != 0; --step)
          flow.steps[step - 1] += flow.steps[step];
      Ledger::ofJob()->addCutFlows(counted);
    }

    edm::EDGetTokenT<edm::TriggerResults> results_;
    edm::EDGetTokenT<double> weight_ = consumes(edm::InputTag("source", weightColumn));
    std::vector<Path> paths_;
    std::vector<CutFlow> empty_;
  };

}  // namespace septum::internal

using septum::internal::CutFlowCounter;
DEFINE_FWK_MODULE(CutFlowCounter);
