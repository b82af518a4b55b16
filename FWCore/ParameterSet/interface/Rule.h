#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"

// Descriptions as plain data, for validation and for the tools that print them.
namespace septum::internal {
  struct Rule {
    RuleKind kind = RuleKind::And;
    std::string name;  ///< A Wildcard's pattern.
    std::string comment;
    ParameterValue value;  ///< The type, and any default. For LabelsFrom, the type of what the labels name.
    bool tracked = true;
    edm::WildcardValidationCriteria criteria = edm::RequireZeroOrMore;
    std::shared_ptr<edm::ParameterSetDescription const> content;  ///< Of a nested set, or of each in a list.
    std::vector<Rule> children;                                   ///< A Switch has its selector, then its cases.
    ParameterValue caseValue;                                     ///< The selector's value that chooses this case.
  };

  struct DescriptionContent {
    struct Entry {
      edm::ParameterDescriptionNode node;
      Presence presence;
    };
    std::list<Entry> entries;  // A list, because users hold pointers to the nodes.
    std::string comment;
    bool anythingAllowed = false;
    bool unknown = false;
  };

  struct PluginDescriptions {
    struct Labelled {
      std::string label;
      std::shared_ptr<edm::ParameterSetDescription const> description;  ///< Null if `changes` vary the main one.
      edm::DescriptionCloner changes;
    };
    std::string kind;
    std::string pluginName;
    std::string comment;
    std::shared_ptr<edm::ParameterSetDescription const> fallback;
    std::vector<Labelled> labelled;

    /// The one for any label without its own; null if there is no description at all.
    edm::ParameterSetDescription const* main() const;
  };

  struct DescriptionAccess {
    static Rule& of(edm::ParameterDescriptionNode& node) { return *node.rule_; }
    static Rule const& of(edm::ParameterDescriptionNode const& node) { return *node.rule_; }
    static DescriptionContent const& of(edm::ParameterSetDescription const& description) {
      return *description.content_;
    }
    static PluginDescriptions& of(edm::ConfigurationDescriptions& all) { return *all.content_; }
    static PluginDescriptions const& of(edm::ConfigurationDescriptions const& all) { return *all.content_; }
    static edm::ParameterSet const& changes(edm::DescriptionCloner const& cloner) { return cloner.changes_; }
    static edm::ParameterSet const& omitted(edm::DescriptionCloner const& cloner) { return cloner.omitted_; }
  };

  /// The rules that name a parameter, in every branch of the description but not in its nested sets.
  std::vector<Rule const*> namedRules(edm::ParameterSetDescription const&);
  Rule const* findRule(std::vector<Rule const*> const&, std::string_view name);
  std::vector<std::string> namesOf(std::vector<Rule const*> const&);

  /// The vstring parameter that a LabelsFrom reads.
  Rule labelListOf(Rule const& labelsFrom);

  /// The case of a Switch for that value of its selector, or null.
  Rule const* findCase(Rule const& choice, ParameterValue const&);
}  // namespace septum::internal
