#include "FWCore/Framework/src/OutputRole.h"

#include <sstream>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    /// One entry of `outputCommands`.
    class KeepRule {
    public:
      explicit KeepRule(std::string const& text) {
        std::istringstream words(text);
        std::string verb, pattern, rest;
        words >> verb >> pattern >> rest;
        keeps = verb == "keep";
        parts_ = split(pattern == "*" ? "*_*_*_*" : pattern, '_');
        if ((!keeps && verb != "drop") || parts_.size() != 4 || !rest.empty())
          throw edm::Exception(edm::errors::Configuration)
              << "outputCommands has '" << text << "'. Write 'keep' or 'drop', and then '*' or "
              << "'type_label_instance_process', whose parts may hold * and ?.";
      }

      bool matches(edm::ProductDescription const& product) const {
        return matchesWildcard(parts_[0], product.friendlyClassName()) &&
               matchesWildcard(parts_[1], product.moduleLabel()) &&
               matchesWildcard(parts_[2], product.productInstanceName()) &&
               matchesWildcard(parts_[3], product.processName());
      }

      bool keeps;

    private:
      std::vector<std::string> parts_;
    };
  }  // namespace

  void OutputParameters::fillDescription(edm::ParameterSetDescription& description,
                                         std::vector<std::string> const& outputCommands) {
    description.addUntracked("outputCommands", outputCommands);
    edm::ParameterSetDescription selection;
    selection.addOptional<std::vector<std::string>>("SelectEvents");
    description.addUntracked("SelectEvents", selection);
  }

  void OutputRole::septumSelectProducts(edm::ParameterSet const& parameters) {
    auto const commands = parameters.getUntrackedParameter<std::vector<std::string>>("outputCommands", {"keep *"});
    callWhenNewProductsRegistered([this, rules = std::vector<KeepRule>(commands.begin(), commands.end())](
                                      edm::ProductDescription const& product) {
      bool keep = false;
      for (auto const& rule : rules)
        keep = rule.matches(product) ? rule.keeps : keep;
      if (!keep)
        return;
      edm::InputTag const tag(product.moduleLabel(), product.productInstanceName(), product.processName());
      auto const token = septumDeclarer.input({product.septumRecord.type->info}, tag, product.branchType());
      kept_[product.branchType()].emplace_back(&product, edm::EDGetToken(token));
    });
  }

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
