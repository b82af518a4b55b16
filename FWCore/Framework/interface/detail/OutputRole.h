#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/detail/Families.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  using KeptProducts =
      std::array<std::vector<std::pair<edm::ProductDescription const*, edm::EDGetToken>>, edm::NumBranchTypes>;

  /// A virtual base of every output module, because a module's constructor names it.
  class OutputParameters {
  public:
    explicit OutputParameters(edm::ParameterSet const& parameters) : outputParameters_(parameters) {}

    /// Adds `outputCommands`, `SelectEvents` and `dataset`.
    static void fillDescription(edm::ParameterSetDescription& description,
                                std::vector<std::string> const& outputCommands = {"keep *"});

  private:
    friend edm::ParameterSet const& parametersOf(OutputParameters const& module) { return module.outputParameters_; }

    edm::ParameterSet outputParameters_;
  };

  class OutputRole : public edm::EDConsumerBase {
  public:
    /// For each branch type, the products that `outputCommands` keeps, with their tokens.
    KeptProducts const& keptProducts() const { return kept_; }
    edm::ModuleDescription const& description() const { return moduleDescription(); }
    std::string const& processName() const { return moduleDescription().processName(); }

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      type.kind = "OutputModule";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
        static_cast<OutputRole&>(module).write(event);
        return true;
      };
      type.on(Phase::GlobalEndLumi, Order::Late,
              [](OutputRole& self, PhaseCall const& call) { self.writeLuminosityBlock(*call.lumi); });
      type.on(Phase::GlobalEndRun, Order::Late,
              [](OutputRole& self, PhaseCall const& call) { self.writeRun(*call.run); });
    }

  private:
    /// The planner fills it in.
    friend KeptProducts& keptProductsOf(OutputRole& module) { return module.kept_; }

    virtual void write(edm::EventForOutput const&) = 0;
    virtual void writeLuminosityBlock(edm::LuminosityBlockForOutput const&) = 0;
    virtual void writeRun(edm::RunForOutput const&) = 0;

    KeptProducts kept_;
  };

}  // namespace septum::internal
