#include "FWCore/Planner/src/OutputProducts.h"

#include <set>

#include "FWCore/Engine/interface/KeepRuleCheck.h"
#include "FWCore/Engine/interface/SelectiveOutput.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/ParameterSet/interface/Parameter.h"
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

  std::shared_ptr<KeepRules const> consumeKeptProducts(OutputRole& module,
                                                       edm::ParameterSet const& configured,
                                                       edm::ActivityRegistry& registry) {
    // A user's module may hand its base class other parameters than its own.
    auto const* const base = dynamic_cast<OutputParameters const*>(&module);
    edm::ParameterSet const& parameters = base ? parametersOf(*base) : configured;
    auto const commands = parameters.getUntrackedParameter<std::vector<std::string>>("outputCommands", {"keep *"});
    markAsRead(parameters.getUntrackedParameterSet("dataset", {}));
    for (auto const& process : selectingProcesses(parameters))
      if (process != module.processName())
        module.consumes<edm::TriggerResults>(edm::InputTag("TriggerResults", "", process));

    auto* const selective = dynamic_cast<SelectiveOutput*>(&module);
    auto rules = std::make_shared<KeepRules const>(selective ? selective->outputCommands()
                                                             : KeepRules(commands, "outputCommands"));
    auto const check = std::make_shared<KeepRuleCheck>(*rules);
    if (check->isNeeded())
      registry.watchPostBeginJob([check, label = module.description().moduleLabel()] {
        check->report("the outputCommands of '" + label + "'", "the job");
      });
    if (selective)
      selective->commandCheck = check;
    module.callWhenNewProductsRegistered([&module, rules, check, selective](edm::ProductDescription const& product) {
      check->see(product);
      if (product.record().type->isTransient || !rules->keeps(product) ||
          (selective && !selective->takes(product, rules->keepsByName(product))))
        return;
      edm::InputTag const tag(product.moduleLabel(), product.productInstanceName(), product.processName());
      auto const token = declarationsOf(module).input({product.record().type->info}, tag, product.branchType());
      keptProductsOf(module)[product.branchType()].emplace_back(&product, edm::EDGetToken(token));
    });
    return rules;
  }

}  // namespace septum::internal
