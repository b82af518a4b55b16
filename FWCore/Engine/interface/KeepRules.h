#pragma once

#include <set>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Provenance.h"

namespace septum::internal {

  /// `outputCommands` or `inputCommands`: the last that matches a product decides, and none drops it.
  class KeepRules {
  public:
    /// Throws a Configuration error that names `parameter`.
    KeepRules(std::vector<std::string> const& commands, char const* parameter);

    bool keeps(edm::ProductDescription const& product) const;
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
      std::string type, label, instance, process;
      std::string command;
    };

    Rule const* decidingRule(edm::ProductDescription const& product) const;

    std::vector<Rule> rules_;
  };

}  // namespace septum::internal
