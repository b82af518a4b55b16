#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Provenance.h"

namespace septum::internal {

  /// `outputCommands` or `inputCommands`: the last that matches a product decides, and none drops it.
  class KeepRules {
  public:
    /// What a product is called in a tree. A command must spell out a name of the `whole`.
    struct TreeNames {
      std::vector<std::string> whole, branches;
    };
    using Namer = std::function<TreeNames(edm::ProductDescription const&)>;

    /// With a `namer`, a pattern may also match the names of branches: `keep Muon_*`. Throws a Configuration error
    /// that names `parameter`.
    KeepRules(std::vector<std::string> const& commands, char const* parameter, Namer namer = {});

    /// Whether it keeps any part of it.
    bool keeps(edm::ProductDescription const& product) const;
    bool keepsBranch(edm::ProductDescription const& product, std::string const& branch) const;
    /// Whether the rule that keeps it spells out its label or its type, or a column's name.
    bool keepsByName(edm::ProductDescription const& product) const;
    /// False if it keeps nothing that differs from this product in its instance alone.
    bool mayKeepOtherInstances(edm::ProductDescription const& product) const;
    /// False if it keeps nothing but products with these labels.
    bool mayKeepOtherLabels(std::set<std::string> const& labels) const;
    /// Whether a rule that spells out the name of the source's column drops it, and no later one keeps it.
    bool dropsByName(std::string const& column) const;

  private:
    friend class KeepRuleCheck;

    struct Rule {
      bool keeps;
      /// All empty if the pattern has too few parts, and so is only for branches.
      std::string type, label, instance, process;
      /// The whole pattern, if it may be for branches.
      std::string branches;
      std::string command;

      bool matchesInTree(TreeNames const& names, std::string const& branch) const;
    };

    /// Without a namer, one branch that has no name.
    TreeNames namesOf(edm::ProductDescription const& product) const;
    /// Null if the branch is dropped.
    Rule const* keepingRule(edm::ProductDescription const& product,
                            TreeNames const& names,
                            std::string const& branch) const;

    std::vector<Rule> rules_;
    Namer namer_;
  };

}  // namespace septum::internal
