#include "FWCore/Engine/interface/KeepRules.h"

#include <sstream>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  KeepRules::KeepRules(std::vector<std::string> const& commands, char const* parameter) {
    for (auto const& command : commands) {
      std::istringstream words(command);
      std::string verb, pattern, rest;
      words >> verb >> pattern >> rest;
      auto const parts = split(pattern == "*" ? "*_*_*_*" : pattern, '_');
      if ((verb != "keep" && verb != "drop") || parts.size() < 4 || !rest.empty())
        throw edm::Exception(edm::errors::Configuration)
            << parameter << " has '" << command << "'. Write 'keep' or 'drop', and then '*' or "
            << "'type_label_instance_process', whose parts may hold * and ?.";
      // Only the name of a file's column can hold underscores.
      auto const instance = join({parts.begin() + 2, parts.end() - 1}, "_");
      rules_.push_back({verb == "keep", parts[0], parts[1], instance, parts.back(), command});
    }
  }

  KeepRules::Rule const* KeepRules::decidingRule(edm::ProductDescription const& product) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (matchesWildcard(rule->label, product.moduleLabel()) &&
          matchesWildcard(rule->instance, product.productInstanceName()) &&
          matchesWildcard(rule->process, product.processName()) &&
          (rule->type == "*" || matchesWildcard(rule->type, product.friendlyClassName())))
        return &*rule;
    return nullptr;
  }

  bool KeepRules::keeps(edm::ProductDescription const& product) const {
    Rule const* const rule = decidingRule(product);
    return rule && rule->keeps;
  }

  bool KeepRules::keepsByName(edm::ProductDescription const& product) const {
    Rule const* const rule = decidingRule(product);
    if (rule && product.record().isColumn)
      return rule->keeps && rule->instance == product.productInstanceName();
    return rule && rule->keeps && (rule->label == product.moduleLabel() || rule->type == product.friendlyClassName());
  }

  bool KeepRules::mayKeepOtherInstances(edm::ProductDescription const& product) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if ((rule->keeps || rule->instance == "*") && matchesWildcard(rule->label, product.moduleLabel()) &&
          matchesWildcard(rule->process, product.processName()) &&
          (rule->type == "*" || matchesWildcard(rule->type, product.friendlyClassName())))
        return rule->keeps;
    return false;
  }

  bool KeepRules::mayKeepOtherLabels(std::set<std::string> const& labels) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (rule->keeps ? !labels.contains(rule->label)
                      : rule->type == "*" && rule->label == "*" && rule->instance == "*" && rule->process == "*")
        return rule->keeps;
    return false;
  }

  bool KeepRules::dropsByName(std::string const& column) const {
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule)
      if (matchesWildcard(rule->label, "source") &&
          (rule->instance == column || (rule->keeps && rule->type == "*" && matchesWildcard(rule->instance, column))))
        return !rule->keeps;
    return false;
  }

}  // namespace septum::internal
