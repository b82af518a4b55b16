#include "FWCore/ParameterSet/interface/Validation.h"

#include <algorithm>
#include <set>

#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/Rule.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {
  namespace {
    constexpr std::size_t mostListed = 40;

    bool hasTypeOf(Parameter const& parameter, Rule const& rule) {
      return parameter.value.type() == rule.value.type() && parameter.tracked == rule.tracked;
    }

    /// "(a and b)", for messages.
    std::string summary(Rule const& rule) {
      if (rule.children.empty() || rule.kind == RuleKind::Switch) {
        return "'" + (rule.children.empty() ? rule : rule.children.front()).name + "'";
      }
      std::vector<std::string> parts;
      for (auto const& child : rule.children) {
        parts.push_back(summary(child));
      }
      return '(' +
             join(parts, rule.kind == RuleKind::Or    ? " or "
                         : rule.kind == RuleKind::Xor ? " xor "
                                                      : " and ") +
             ')';
    }

    /// Applies one description to one set. It goes on after a fault, so that the user sees them all at once.
    class Validator {
    public:
      Validator(edm::ParameterSetDescription const& description,
                edm::ParameterSet& pset,
                std::string prefix,
                std::vector<std::string>& faults)
          : content_{DescriptionAccess::of(description)},
            named_{namedRules(description)},
            pset_{pset},
            prefix_{std::move(prefix)},
            faults_{faults} {}

      void run() {
        if (content_.unknown) {
          return;
        }
        for (auto const& entry : content_.entries) {
          apply(DescriptionAccess::of(entry.node), entry.presence == Presence::Required);
        }
        for (auto const& parameter : ParameterAccess::all(pset_)) {
          if (!content_.anythingAllowed && !isFrameworkParameter(parameter->name) && !seen_.contains(parameter->name)) {
            refuse(*parameter);
          }
        }
      }

    private:
      void apply(Rule const& rule, bool required) {
        switch (rule.kind) {
          case RuleKind::Parameter:
            return applyParameter(rule, required);
          case RuleKind::Wildcard:
            return applyWildcard(rule, required);
          case RuleKind::LabelsFrom:
            return applyLabels(rule, required);
          case RuleKind::And:
            return applyAll(rule, required);
          case RuleKind::IfExists:
            return applyIfExists(rule, required);
          case RuleKind::Or:
          case RuleKind::Xor:
            return applyAlternatives(rule, required);
          case RuleKind::Switch:
            return applySwitch(rule, required);
        }
      }

      void applyParameter(Rule const& rule, bool required) {
        seen_.insert(rule.name);
        if (required && rule.value.hasValue() && find(rule.name) == nullptr) {
          ParameterAccess::set(pset_, rule.name, rule.value, rule.tracked);
        }
        auto const* given = find(rule.name);
        if (given == nullptr) {
          if (required) {
            faults_.push_back("the required parameter '" + prefix_ + rule.name + "' (a " +
                              pythonType(rule.value.type(), rule.tracked) + ") is missing");
          }
        } else if (!hasTypeOf(*given, rule)) {
          faults_.push_back(describeMismatch(prefix_ + rule.name, *given, rule.value.type(), rule.tracked));
        } else if (rule.content) {
          descend(rule, given->value);
        }
      }

      void descend(Rule const& rule, ParameterValue const& value) {
        if (value.is<edm::ParameterSet>()) {
          auto nested = value.as<edm::ParameterSet>();
          Validator{*rule.content, nested, prefix_ + rule.name + '.', faults_}.run();
          ParameterAccess::set(pset_, rule.name, ParameterValue::of(nested), rule.tracked);
        } else if (value.is<edm::VParameterSet>()) {
          auto list = value.as<edm::VParameterSet>();
          for (std::size_t i = 0; i != list.size(); ++i) {
            Validator{*rule.content, list[i], prefix_ + rule.name + '[' + std::to_string(i) + "].", faults_}.run();
          }
          ParameterAccess::set(pset_, rule.name, ParameterValue::of(list), rule.tracked);
        }
      }

      void applyUnderNames(Rule rule, std::vector<std::string> const& names) {
        for (auto const& name : names) {
          rule.name = name;
          applyParameter(rule, false);
        }
      }

      void applyWildcard(Rule const& rule, bool required) {
        auto const names = matches(rule);
        applyUnderNames(rule, names);
        if (!isEnough(rule, names.size()) && (required || !names.empty())) {
          faults_.push_back(std::string{rule.criteria == edm::RequireExactlyOne ? "exactly" : "at least"} + " one " +
                            pythonType(rule.value.type(), rule.tracked) + " must match '" + prefix_ + rule.name +
                            "', but " + std::to_string(names.size()) + " do");
        }
      }

      void applyLabels(Rule const& rule, bool required) {
        auto const list = labelListOf(rule);
        applyParameter(list, required);
        if (isPresent(list)) {
          applyUnderNames(rule, find(rule.name)->value.as<std::vector<std::string>>());
        }
      }

      void applyAll(Rule const& rule, bool required) {
        if (required || isStarted(rule)) {
          for (auto const& child : rule.children) {
            apply(child, true);
          }
        }
      }

      void applyIfExists(Rule const& rule, bool required) {
        auto const& first = rule.children.front();
        auto const& second = rule.children.back();
        if (isPresent(first) || isPresent(second)) {
          apply(first, true);
          apply(second, required || isPresent(second));
        }
      }

      void applyAlternatives(Rule const& rule, bool required) {
        std::vector<std::string> chosen;
        std::vector<Rule const*> present;
        for (auto const& child : rule.children) {
          if (isPresent(child)) {
            present.push_back(&child);
            chosen.push_back(summary(child));
          }
        }
        if (rule.kind == RuleKind::Xor && present.size() > 1) {
          faults_.push_back(join(chosen, " and ") + " exclude each other" + place() + ": give only one");
        }
        if (present.empty() && required) {
          // A group that the user has begun is a better guess than the first one.
          auto const begun =
              std::ranges::find_if(rule.children, [this](Rule const& child) { return isStarted(child); });
          present.push_back(begun != rule.children.end() ? &*begun : &rule.children.front());
        }
        for (auto const* child : present) {
          apply(*child, true);
        }
      }

      void applySwitch(Rule const& rule, bool required) {
        auto const& selector = rule.children.front();
        applyParameter(selector, required);
        if (!isPresent(selector)) {
          return;
        }
        auto const value = find(selector.name)->value;
        if (auto const* chosen = findCase(rule, value)) {
          return apply(*chosen, true);
        }
        std::vector<std::string> allowed;
        for (auto child = rule.children.begin() + 1; child != rule.children.end(); ++child) {
          allowed.push_back(pythonArguments(child->caseValue));
        }
        faults_.push_back("parameter '" + prefix_ + selector.name + "' is " + pythonArguments(value) +
                          ", but must be one of " + join(allowed));
      }

      bool isPresent(Rule const& rule) const {
        auto const count = std::ranges::count_if(rule.children, [this](Rule const& child) { return isPresent(child); });
        switch (rule.kind) {
          case RuleKind::Parameter:
            return find(rule.name) != nullptr && hasTypeOf(*find(rule.name), rule);
          case RuleKind::Wildcard:
            return isEnough(rule, matches(rule).size());
          case RuleKind::LabelsFrom:
            return isPresent(labelListOf(rule));
          case RuleKind::And:
            return count == std::ssize(rule.children);
          case RuleKind::IfExists:
            return count != 1;
          case RuleKind::Or:
          case RuleKind::Xor:
            return count > 0;
          case RuleKind::Switch:
            return isPresent(rule.children.front());
        }
        return false;
      }

      bool isStarted(Rule const& rule) const {
        return rule.kind == RuleKind::And
                   ? std::ranges::any_of(rule.children, [this](Rule const& child) { return isStarted(child); })
                   : isPresent(rule);
      }

      static bool isEnough(Rule const& wildcard, std::size_t count) {
        return wildcard.criteria == edm::RequireZeroOrMore || count == 1 ||
               (wildcard.criteria == edm::RequireAtLeastOne && count > 1);
      }

      std::vector<std::string> matches(Rule const& wildcard) const {
        std::vector<std::string> names;
        for (auto const& parameter : ParameterAccess::all(pset_)) {
          auto const& name = parameter->name;
          if (hasTypeOf(*parameter, wildcard) && !isFrameworkParameter(name) && findRule(named_, name) == nullptr &&
              matchesWildcard(wildcard.name, name)) {
            names.push_back(name);
          }
        }
        return names;
      }

      void refuse(Parameter const& parameter) {
        auto const path = prefix_ + parameter.name;
        auto const* described = findRule(named_, parameter.name);
        if (described == nullptr) {
          auto names = namesOf(named_);
          auto const hint = didYouMean(parameter.name, names);
          for (auto const& entry : content_.entries) {
            if (auto const& rule = DescriptionAccess::of(entry.node); rule.kind == RuleKind::Wildcard) {
              names.push_back("any " + pythonType(rule.value.type(), rule.tracked) + " named " + rule.name);
            }
          }
          faults_.push_back("unknown parameter '" + path + "'." + hint +
                            (names.empty() ? " None is allowed" : " Allowed: " + join(names, ", ", mostListed)));
        } else if (described->kind == RuleKind::Parameter && !hasTypeOf(parameter, *described)) {
          faults_.push_back(describeMismatch(path, parameter, described->value.type(), described->tracked));
        } else {
          faults_.push_back("parameter '" + path + "' does not go with the other parameters and their values; " +
                            "edmPluginHelp shows what does");
        }
      }

      Parameter const* find(std::string_view name) const { return ParameterAccess::find(pset_, name); }
      std::string place() const { return prefix_.empty() ? "" : " in '" + prefix_.substr(0, prefix_.size() - 1) + "'"; }

      DescriptionContent const& content_;
      std::vector<Rule const*> named_;
      edm::ParameterSet& pset_;
      std::string prefix_;
      std::vector<std::string>& faults_;
      std::set<std::string> seen_;
    };

    std::string frameworkString(edm::ParameterSet const& pset, std::string_view name) {
      return pset.existsAs<std::string>(name) ? pset.getParameter<std::string>(name) : "";
    }
  }  // namespace

  Rule labelListOf(Rule const& labelsFrom) {
    Rule list = labelsFrom;
    list.kind = RuleKind::Parameter;
    list.value = ParameterValue::of(std::vector<std::string>{});
    list.content = nullptr;
    return list;
  }

  void validate(void (*describe)(edm::ConfigurationDescriptions&), edm::ParameterSet& pset) {
    if (describe == nullptr) {
      return;
    }
    auto const service = frameworkString(pset, "@service_type");
    bool const isService = !service.empty();
    edm::ConfigurationDescriptions descriptions{isService ? "Service" : frameworkString(pset, "@module_edm_type"),
                                                isService ? service : frameworkString(pset, "@module_type")};
    describe(descriptions);
    descriptions.validate(pset, isService ? service : frameworkString(pset, "@module_label"));
  }
}  // namespace septum::internal

namespace edm {
  void ParameterSetDescription::validate(ParameterSet& pset) const {
    using namespace septum::internal;
    std::vector<std::string> faults;
    Validator{*this, pset, "", faults}.run();
    if (!faults.empty()) {
      throw Exception(errors::Configuration) << join(faults, "\n", mostListed);
    }
  }

  void ConfigurationDescriptions::validate(ParameterSet& pset, std::string_view moduleLabel) const {
    auto const* description = content_->main();
    for (auto const& entry : content_->labelled) {
      if (entry.label == moduleLabel && entry.description) {
        description = entry.description.get();
      }
    }
    if (description != nullptr) {
      description->validate(pset);
    }
  }
}  // namespace edm
