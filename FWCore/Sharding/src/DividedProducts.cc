#include "FWCore/Sharding/src/DividedProducts.h"

#include <algorithm>
#include <vector>

#include "FWCore/Engine/interface/JoinableOutput.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  std::string explainDividedProducts(Schedule const& schedule, edm::ParameterSet const& shard) {
    auto const labels = shard.getParameter<std::vector<std::string>>("joinedOutputs");
    // What an earlier process made, or this one at a beginning, does not depend on the shard's events.
    auto const isDivided = [&](ProductRecord const& record) {
      return record.age == 0 && !record.isColumn &&
             ((record.transition == edm::Transition::EndRun && shard.getParameter<bool>("dividesRun")) ||
              (record.transition == edm::Transition::EndLuminosityBlock && shard.getParameter<bool>("dividesLumi")));
    };
    std::vector<std::string> divided;
    for (auto const& module : schedule.modules) {
      if (module->isDropped() || std::ranges::count(labels, module->label()) == 0)
        continue;
      auto const& output = dynamic_cast<JoinableOutput const&>(module->copyFor(0));
      for (Input const& input : module->declared.inputs())
        if (input.product && isDivided(input.product->record()) && !output.canMerge(*input.product))
          divided.push_back(input.product->branchName() + ", a " + input.product->className() + " for each " +
                            (input.branch == edm::InRun ? "run" : "lumi") + ", which '" + module->label() + "' stores");
    }
    if (divided.empty())
      return {};
    return "a cut between shards divides a run or lumi, and the parts of these products could not be merged:\n  " +
           join(divided, "\n  ") +
           "\nGive each type a method `bool mergeProduct(T const&)`, as edm::MergeableCounter has; or put the product "
           "at "
           "the beginning, if it does not depend on the events; or drop it in outputCommands";
  }

}  // namespace septum::internal
