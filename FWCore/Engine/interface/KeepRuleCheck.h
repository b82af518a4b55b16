#pragma once

#include <array>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/KeepRules.h"

namespace septum::internal {

  /// Finds the commands that match nothing, and so may be misspelt.
  class KeepRuleCheck {
  public:
    /// Type, label, instance and process. An empty type or process fits any command.
    using Name = std::array<std::string, 4>;

    explicit KeepRuleCheck(KeepRules const& rules);

    /// False if no command can be misspelt, as with `keep *`.
    bool isNeeded() const { return !unmatched_.empty(); }

    void see(Name name);
    void see(edm::ProductDescription const& product);
    void seeInTree(KeepRules::TreeNames const& names);
    void seeColumn(std::string const& column);

    /// Warns of each such `keep`, and of each such `drop` that is near a name. `owner` ends in the parameter's name.
    void report(std::string const& owner, char const* searched) const;

  private:
    /// The command with one part corrected so that it matches; empty if there is none.
    std::string nearestCommand(KeepRules::Rule const& rule) const;

    KeepRules::Namer namer_;
    std::vector<KeepRules::Rule> unmatched_;
    std::vector<Name> seen_;
    std::vector<std::string> seenBranches_;
  };

}  // namespace septum::internal
