#include "FWCore/Planner/src/VariationCheck.h"

#include <algorithm>

#include "FWCore/Engine/interface/DataSetLedger.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

namespace septum::internal {

  namespace {
    bool lists(std::vector<std::string> const& labels, std::string const& label) {
      return std::ranges::find(labels, label) != labels.end();
    }

    /// The table `Jet` and the column `Jet_pt` are two views of the same values.
    bool overlaps(edm::InputTag const& varied, ProductRecord const& product) {
      std::string const one = varied.instance() + '_', other = product.instance + '_';
      return varied.label() == product.label && (varied.process().empty() || varied.process() == product.process) &&
             (varied.instance().empty() || one == other ||
              (product.isColumn && (one.starts_with(other) || other.starts_with(one))));
    }

    bool isVaried(ProductRecord const& product, Variation const& variation, Modules const& modules) {
      return (product.age == 0 && lists(variation.originals, modules[product.producer]->label())) ||
             std::ranges::any_of(variation.inputs, [&](auto const& varied) { return overlaps(varied, product); });
    }
  }  // namespace

  void checkVariations(Modules const& modules) {
    auto const* const ledger = findService<DataSetLedger>();
    for (Variation const& variation : ledger ? ledger->variations() : std::vector<Variation>())
      for (auto const& module : modules) {
        auto const asCopy = ledger->variedModule(module->label());
        if (module->isDropped() || module->outputCommands || (asCopy && asCopy->variation != variation.name) ||
            lists(variation.originals, module->label()) || lists(variation.exempt, module->label()))
          continue;
        for (Input const& input : module->declared.inputs().first(module->ports().inputCount))
          if (input.product && isVaried(input.product->record(), variation, modules))
            throw edm::Exception(edm::errors::Configuration)
                << "The variation '" << variation.name << "' would miss that the module '"
                << (asCopy ? asCopy->original : module->label()) << "' reads '" << input.tag.encode()
                << "'. Give that tag as a cms.InputTag in the module's configuration, also if it is a default; vary it "
                   "by that very name; and call vary once the Paths are complete.";
      }
  }

}  // namespace septum::internal
