#include "FWCore/Engine/interface/KeepRuleCheck.h"

#include <algorithm>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using ProductName = KeepRuleCheck::Name;
    constexpr std::size_t typePart = 0, processPart = 3;

    ProductName patternsOf(auto const& rule) { return {rule.type, rule.label, rule.instance, rule.process}; }

    std::vector<std::size_t> differingParts(ProductName const& patterns, ProductName const& name) {
      std::vector<std::size_t> parts;
      for (std::size_t part = 0; part != name.size(); ++part) {
        bool const isUnknown = name[part].empty() && (part == typePart || part == processPart);
        if (!isUnknown && !matchesWildcard(patterns[part], name[part]))
          parts.push_back(part);
      }
      return parts;
    }

    /// What a pattern such as `Moun_*` would have to be to match the name.
    std::vector<std::string> patternsLike(std::string const& pattern, std::string const& name) {
      if (!pattern.ends_with('*'))
        return {name};
      std::vector<std::string> patterns;
      for (std::size_t size = std::max<std::size_t>(pattern.size(), 3) - 2; size <= pattern.size(); ++size)
        patterns.push_back(name.substr(0, size) + '*');
      // So that of two equally near, the one with as many letters is taken.
      std::swap(patterns.front(), patterns[patterns.size() / 2]);
      return patterns;
    }
  }  // namespace

  KeepRuleCheck::KeepRuleCheck(KeepRules const& rules) : namer_(rules.namer_) {
    for (auto const& rule : rules.rules_)
      if (patternsOf(rule) != Name{"*", "*", "*", "*"})
        unmatched_.push_back(rule);
  }

  void KeepRuleCheck::see(Name name) {
    std::erase_if(unmatched_, [&](auto const& rule) { return differingParts(patternsOf(rule), name).empty(); });
    if (isNeeded())
      seen_.push_back(std::move(name));
  }

  void KeepRuleCheck::see(edm::ProductDescription const& product) {
    if (isNeeded())
      see({product.friendlyClassName(), product.moduleLabel(), product.productInstanceName(), product.processName()});
    if (isNeeded() && namer_)
      seeInTree(namer_(product));
  }

  void KeepRuleCheck::seeInTree(KeepRules::TreeNames const& names) {
    for (std::string const& branch : names.branches) {
      std::erase_if(unmatched_, [&](auto const& rule) { return rule.matchesInTree(names, branch); });
      if (isNeeded())
        seenBranches_.push_back(branch);
    }
  }

  void KeepRuleCheck::seeColumn(std::string const& column) {
    see({"", "source", column, ""});
    if (namer_)
      seeInTree({{}, {column}});
  }

  std::string KeepRuleCheck::nearestCommand(KeepRules::Rule const& rule) const {
    Name const patterns = patternsOf(rule);
    std::array<std::vector<std::string>, std::tuple_size_v<Name>> candidates;
    for (Name const& name : seen_)
      if (auto const parts = differingParts(patterns, name); parts.size() == 1)
        std::ranges::move(patternsLike(patterns[parts[0]], name[parts[0]]), std::back_inserter(candidates[parts[0]]));
    for (std::size_t part = 0; part != patterns.size(); ++part)
      if (auto nearest = nearestName(patterns[part], candidates[part]); !nearest.empty()) {
        std::vector corrected(patterns.begin(), patterns.end());
        corrected[part] = std::move(nearest);
        return (rule.keeps ? "keep " : "drop ") + join(corrected, "_");
      }
    if (rule.branches.empty())
      return {};
    std::vector<std::string> likeBranches;
    for (std::string const& branch : seenBranches_)
      std::ranges::move(patternsLike(rule.branches, branch), std::back_inserter(likeBranches));
    auto const nearest = nearestName(rule.branches, likeBranches);
    return nearest.empty() ? nearest : (rule.keeps ? "keep " : "drop ") + nearest;
  }

  void KeepRuleCheck::report(std::string const& owner, char const* searched) const {
    constexpr std::size_t mostListed = 20;
    std::vector<std::string> nearMisses, others;
    for (auto const& rule : unmatched_)
      if (auto const nearest = nearestCommand(rule); !nearest.empty())
        nearMisses.push_back("'" + rule.command + "'. Did you mean '" + nearest + "'?");
      else if (rule.keeps)
        others.push_back("'" + rule.command + "'");
    nearMisses.insert(nearMisses.end(), others.begin(), others.end());
    if (!nearMisses.empty())
      edm::LogWarning("UnmatchedCommand") << "These of " << owner << " match nothing in " << searched << ":\n  "
                                          << join(nearMisses, "\n  ", mostListed);
  }

}  // namespace septum::internal
