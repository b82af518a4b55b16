#include "FWCore/DataSets/interface/Ledger.h"

#include <algorithm>

#include "FWCore/DataSets/src/Summary.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    Variation variationOf(edm::ParameterSet const& parameters) {
      Variation variation{.name = parameters.getParameter<std::string>("name"),
                          .inputs = parameters.getParameter<std::vector<edm::InputTag>>("inputs"),
                          .originals = parameters.getParameter<Strings>("originals"),
                          .copies = parameters.getParameter<Strings>("copies"),
                          .exempt = parameters.getParameter<Strings>("upstream")};
      if (variation.originals.size() != variation.copies.size())
        throw edm::Exception(edm::errors::Configuration)
            << "The variation '" << variation.name << "' must have as many copies as originals.";
      return variation;
    }
  }  // namespace

  Ledger::Ledger(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry) {
    for (auto const& each : parameters.getParameterSetVector("variations"))
      variations_.push_back(variationOf(each));
    for (auto const& each : parameters.getParameterSetVector("variations"))
      for (Variation& variation : variations_)
        std::ranges::copy(each.getParameter<Strings>("makers"), std::back_inserter(variation.exempt));
    registry.preGlobalBeginRunSignal_.connectPassive(
        [this](auto const&) { ofOpenRun_ = dataSets_.empty() ? nullptr : &dataSets_[announced_]; });
    registry.postGlobalEndRunSignal_.connectPassive([this](auto const&) { ofOpenRun_ = nullptr; });
    registry.watchJobSuccess([this] { logSummary(records_); });
  }

  void Ledger::fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription variation;
    variation.add<std::string>("name");
    variation.add<std::vector<edm::InputTag>>("inputs");
    for (auto const* const name : {"originals", "copies", "paths", "makers", "upstream"})
      variation.add<Strings>(name);
    edm::ParameterSetDescription description;
    description.addVPSet("variations", variation, {})->setComment("As FWCore.ParameterSet.Variations leaves them.");
    descriptions.addDefault(description);
  }

  Ledger* Ledger::ofJob() { return dynamic_cast<Ledger*>(findService<DataSetLedger>()); }

  void Ledger::addDataSet(DataSet const& dataSet, std::size_t files) {
    dataSets_.push_back(dataSet);
    records_.push_back({.name = dataSet.name,
                        .label = dataSet.label,
                        .isData = dataSet.isData,
                        .crossSection = dataSet.crossSection,
                        .luminosity = dataSet.luminosity,
                        .files = files,
                        .cutFlows = {}});
  }

  void Ledger::declareCutFlows(std::vector<CutFlow> const& empty) {
    for (DataSetRecord& record : records_)
      record.cutFlows = empty;
  }

  void Ledger::addCutFlows(std::vector<CutFlow> const& counted) {
    std::scoped_lock const lock(cutFlowMutex_);
    auto& totals = records_[currentDataSet().index].cutFlows;
    for (std::size_t flow = 0; flow != counted.size(); ++flow)
      for (std::size_t step = 0; step != counted[flow].steps.size(); ++step)
        totals[flow].steps[step] += counted[flow].steps[step];
  }

  std::optional<VariedModule> Ledger::variedModule(std::string const& label) const {
    for (Variation const& variation : variations_)
      if (auto const copy = std::ranges::find(variation.copies, label); copy != variation.copies.end())
        return VariedModule{variation.originals[copy - variation.copies.begin()], variation.name};
    return std::nullopt;
  }

}  // namespace septum::internal
