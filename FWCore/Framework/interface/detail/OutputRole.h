#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/detail/Families.h"

namespace septum::internal {

  class KeepRuleCheck;

  using KeptProducts =
      std::array<std::vector<std::pair<edm::ProductDescription const*, edm::EDGetToken>>, edm::NumBranchTypes>;

  /// A virtual base of every output module, because a module's constructor names it.
  class OutputParameters {
  public:
    explicit OutputParameters(edm::ParameterSet const&) {}

    /// Adds `outputCommands`, `SelectEvents` and `dataset`.
    static void fillDescription(edm::ParameterSetDescription& description,
                                std::vector<std::string> const& outputCommands = {"keep *"});
  };

  class OutputRole : public edm::EDConsumerBase {
  public:
    /// For each branch type, the products that `outputCommands` keeps, with their tokens.
    KeptProducts const& keptProducts() const { return kept_; }
    edm::ModuleDescription const& description() const { return moduleDescription(); }
    std::string const& processName() const { return moduleDescription().processName(); }

    static constexpr char const* septumKind = "OutputModule";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);
    void septumWriteScope(HookCall const& call);

  protected:
    void septumSelectProducts(edm::ParameterSet const& parameters);
    /// Before the job begins, names a column that `outputCommands` may match although it is no product.
    void septumKnowsColumn(std::string const& column);

  private:
    /// Whether it takes a product that `outputCommands` keeps, by name or by a wildcard.
    virtual bool septumTakes(edm::ProductDescription const&, bool /*isKeptByName*/) { return true; }
    virtual void write(edm::EventForOutput const&) = 0;
    virtual void writeLuminosityBlock(edm::LuminosityBlockForOutput const&) = 0;
    virtual void writeRun(edm::RunForOutput const&) = 0;

    KeptProducts kept_;
    std::shared_ptr<KeepRuleCheck> commandCheck_;
  };

  template <class Role, class... Abilities>
  class OutputFamily : public OneFamily<Role, Abilities...> {
  public:
    static constexpr unsigned septumInterests = globalRuns | globalLumis;

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      OneFamily<Role, Abilities...>::septumHook(module, call);
      module.septumWriteScope(call);
    }
  };

}  // namespace septum::internal
