#include "FWCore/Framework/interface/detail/OutputRole.h"

#include <set>

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Framework/interface/detail/KeepRuleCheck.h"
#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// Other tools read these parameters; here they are only kept from being reported as unread.
    void markAsRead(edm::ParameterSet const& parameters) {
      for (auto const& parameter : ParameterAccess::all(parameters))
        parameter->wasRead = true;
    }

    /// The processes on whose Paths it selects, as in `path:PROCESS`.
    std::set<std::string> selectingProcesses(edm::ParameterSet const& parameters) {
      std::set<std::string> processes;
      auto const selection = parameters.getUntrackedParameterSet("SelectEvents", {});
      if (selection.exists("SelectEvents"))
        for (std::string clause : selection.getParameter<std::vector<std::string>>("SelectEvents")) {
          std::erase(clause, ' ');
          if (auto const parts = split(clause, ':'); parts.size() > 1)
            processes.insert(parts[1]);
        }
      return processes;
    }
  }  // namespace

  void OutputParameters::fillDescription(edm::ParameterSetDescription& description,
                                         std::vector<std::string> const& outputCommands) {
    description.addUntracked("outputCommands", outputCommands);
    edm::ParameterSetDescription selection;
    selection.addOptional<std::vector<std::string>>("SelectEvents");
    description.addUntracked("SelectEvents", selection);
    edm::ParameterSetDescription dataset;
    dataset.setAllowAnything();
    description.addOptionalUntracked("dataset", dataset)->setComment("Labels for other tools.");
  }

  void OutputRole::septumSelectProducts(edm::ParameterSet const& parameters) {
    auto const commands = parameters.getUntrackedParameter<std::vector<std::string>>("outputCommands", {"keep *"});
    markAsRead(parameters.getUntrackedParameterSet("dataset", {}));
    for (auto const& process : selectingProcesses(parameters))
      if (process != processName())
        consumes<edm::TriggerResults>(edm::InputTag("TriggerResults", "", process));
    septumState().outputCommands = std::make_shared<KeepRules const>(commands, "outputCommands");
    KeepRules const& rules = *septumState().outputCommands;
    commandCheck_ = std::make_shared<KeepRuleCheck>(rules);
    if (auto* const registry = septumDeclarer.state().registry; registry && commandCheck_->isNeeded())
      registry->watchPostBeginJob([check = commandCheck_, label = description().moduleLabel()] {
        check->report("the outputCommands of '" + label + "'", "the job");
      });
    callWhenNewProductsRegistered([this, &rules](auto const& product) {
      commandCheck_->see(product);
      if (product.septumRecord.type->isTransient || !rules.keeps(product) ||
          !septumTakes(product, rules.keepsByName(product)))
        return;
      edm::InputTag const tag(product.moduleLabel(), product.productInstanceName(), product.processName());
      auto const token = septumDeclarer.input({product.septumRecord.type->info}, tag, product.branchType());
      kept_[product.branchType()].emplace_back(&product, edm::EDGetToken(token));
    });
  }

  void OutputRole::septumKnowsColumn(std::string const& column) { commandCheck_->seeColumn(column); }

  bool OutputRole::septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    static_cast<OutputRole&>(module).write(event);
    return true;
  }

  void OutputRole::septumWriteScope(HookCall const& call) {
    if (call.at<edm::LuminosityBlock>(Hook::GlobalEnd))
      writeLuminosityBlock(*call.lumi);
    else if (call.at<edm::Run>(Hook::GlobalEnd))
      writeRun(*call.run);
  }

}  // namespace septum::internal
