#include "FWCore/Engine/interface/KeepRules.h"

#include <algorithm>
#include <sstream>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  KeepRules::KeepRules(std::vector<std::string> const& commands, char const* parameter, Namer namer)
      : namer_(std::move(namer)) {
    for (auto const& command : commands) {
      std::istringstream words(command);
      std::string verb, pattern, rest;
      words >> verb >> pattern >> rest;
      auto parts = split(pattern == "*" ? "*_*_*_*" : pattern, '_');
      if ((verb != "keep" && verb != "drop") || (namer_ ? pattern.empty() : parts.size() < 4) || !rest.empty())
        throw edm::Exception(edm::errors::Configuration)
            << parameter << " has '" << command << "'. Write 'keep' or 'drop', and then '*'"
            << (namer_ ? ", a branch's name," : "")
            << " or 'type_label_instance_process', whose parts may hold * and ?.";
      if (parts.size() < 4)
        parts.assign(4, "");
      // Only the name of a file's column can hold underscores.
      auto const instance = join({parts.begin() + 2, parts.end() - 1}, "_");
      rules_.push_back({verb == "keep", parts[0], parts[1], instance, parts.back(),
                        namer_ && pattern != "*" ? pattern : "", command});
    }
  }

  bool KeepRules::Rule::matchesInTree(TreeNames const& names, std::string const& branch) const {
    return !branches.empty() && (matchesWildcard(branches, branch) || std::ranges::count(names.whole, branches) != 0);
  }

  KeepRules::TreeNames KeepRules::namesOf(edm::ProductDescription const& product) const {
    return namer_ ? namer_(product) : TreeNames{{}, {""}};
  }

  KeepRules::Rule const* KeepRules::keepingRule(edm::ProductDescription const& product,
                                                TreeNames const& names,
                                                std::string const& branch) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (rule->matchesInTree(names, branch) ||
          (matchesWildcard(rule->label, product.moduleLabel()) &&
           matchesWildcard(rule->instance, product.productInstanceName()) &&
           matchesWildcard(rule->process, product.processName()) &&
           (rule->type == "*" || matchesWildcard(rule->type, product.friendlyClassName()))))
        return rule->keeps ? &*rule : nullptr;
    return nullptr;
  }

  bool KeepRules::keeps(edm::ProductDescription const& product) const {
    TreeNames const names = namesOf(product);
    return std::ranges::any_of(names.branches, [&](auto const& branch) { return keepingRule(product, names, branch); });
  }

  bool KeepRules::keepsBranch(edm::ProductDescription const& product, std::string const& branch) const {
    return keepingRule(product, namesOf(product), branch) != nullptr;
  }

  bool KeepRules::keepsByName(edm::ProductDescription const& product) const {
    TreeNames const names = namesOf(product);
    return std::ranges::any_of(names.branches, [&](std::string const& branch) {
      Rule const* const rule = keepingRule(product, names, branch);
      if (!rule)
        return false;
      auto const isSpeltOut = [&](auto const& name) { return rule->branches == name || rule->branches == name + "_*"; };
      if (!rule->branches.empty() && (rule->branches == branch || std::ranges::any_of(names.whole, isSpeltOut)))
        return true;
      return product.record().isColumn
                 ? rule->instance == product.productInstanceName()
                 : rule->label == product.moduleLabel() || rule->type == product.friendlyClassName();
    });
  }

  bool KeepRules::mayKeepOtherInstances(edm::ProductDescription const& product) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (rule->keeps && !rule->branches.empty())
        return true;
      else if ((rule->keeps || rule->instance == "*") && matchesWildcard(rule->label, product.moduleLabel()) &&
               matchesWildcard(rule->process, product.processName()) &&
               (rule->type == "*" || matchesWildcard(rule->type, product.friendlyClassName())))
        return rule->keeps;
    return false;
  }

  bool KeepRules::mayKeepOtherLabels(std::set<std::string> const& labels) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (rule->keeps ? !labels.contains(rule->label) || !rule->branches.empty()
                      : rule->type == "*" && rule->label == "*" && rule->instance == "*" && rule->process == "*")
        return rule->keeps;
    return false;
  }

  bool KeepRules::dropsByName(std::string const& column) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if ((rule->keeps ? matchesWildcard(rule->branches, column) : rule->branches == column) ||
          (matchesWildcard(rule->label, "source") &&
           (rule->instance == column || (rule->keeps && rule->type == "*" && matchesWildcard(rule->instance, column)))))
        return !rule->keeps;
    return false;
  }

}  // namespace septum::internal
