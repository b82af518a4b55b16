// Building descriptions. Validation.cc applies them.

#include <algorithm>

#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/Rule.h"

using namespace septum::internal;

namespace {
  void collectNamed(Rule const& rule, std::vector<Rule const*>& named) {
    if (rule.kind == RuleKind::Parameter || rule.kind == RuleKind::LabelsFrom) {
      named.push_back(&rule);
    }
    for (auto const& child : rule.children) {
      collectNamed(child, named);
    }
  }

  [[noreturn]] void refuseDescription(std::string const& fault) {
    throw edm::Exception(edm::errors::LogicError) << "mistake in fillDescriptions: " << fault;
  }

  bool isCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }

  void addLabel(PluginDescriptions& plugin, PluginDescriptions::Labelled const& added) {
    if (!isPythonName(added.label)) {
      refuseDescription("the label '" + added.label + "' is not a Python identifier");
    }
    for (auto const& earlier : plugin.labelled) {
      if (earlier.label == added.label) {
        refuseDescription("the label '" + added.label + "' is added twice");
      }
    }
    plugin.labelled.push_back(added);
  }
}  // namespace

namespace septum::internal {
  ParameterValue defaultOf(edm::ParameterSetDescription const&) { return ParameterValue::of(edm::ParameterSet{}); }

  std::unique_ptr<edm::ParameterDescriptionNode> combine(RuleKind kind,
                                                         edm::ParameterDescriptionNode const& left,
                                                         edm::ParameterDescriptionNode const& right) {
    auto node = std::make_unique<edm::EmptyGroupDescription>();
    auto& group = DescriptionAccess::of(*node);
    group.kind = kind;
    for (auto const* operand : {&DescriptionAccess::of(left), &DescriptionAccess::of(right)}) {
      // Flatten chains: `a xor b xor c` means exactly one of the three.
      if (operand->kind == kind && kind != RuleKind::IfExists) {
        for (auto const& child : operand->children) {
          group.children.push_back(child);
        }
      } else {
        group.children.push_back(*operand);
      }
    }
    return node;
  }

  void addCase(edm::ParameterDescriptionNode& cases,
               ParameterValue const& value,
               edm::ParameterDescriptionNode const& node) {
    auto& children = DescriptionAccess::of(cases).children;
    children.push_back(DescriptionAccess::of(node));
    children.back().caseValue = value;
  }

  void addCases(edm::ParameterDescriptionNode& cases, edm::ParameterDescriptionNode const& more) {
    auto& rule = DescriptionAccess::of(cases);
    for (auto const& added : DescriptionAccess::of(more).children) {
      if (findCase(rule, added.caseValue) != nullptr) {
        refuseDescription("ifValue has two cases for " + pythonArguments(added.caseValue));
      }
      rule.children.push_back(added);
    }
  }

  Rule const* findCase(Rule const& choice, ParameterValue const& value) {
    for (auto const& child : choice.children) {
      if (child.caseValue.hasValue() && pythonArguments(child.caseValue) == pythonArguments(value)) {
        return &child;
      }
    }
    return nullptr;
  }

  std::vector<Rule const*> namedRules(edm::ParameterSetDescription const& description) {
    std::vector<Rule const*> named;
    for (auto const& entry : DescriptionAccess::of(description).entries) {
      collectNamed(DescriptionAccess::of(entry.node), named);
    }
    return named;
  }

  Rule const* findRule(std::vector<Rule const*> const& rules, std::string_view name) {
    auto const found =
        std::find_if(rules.begin(), rules.end(), [name](Rule const* rule) { return rule->name == name; });
    return found == rules.end() ? nullptr : *found;
  }

  std::vector<std::string> namesOf(std::vector<Rule const*> const& rules) {
    std::vector<std::string> names;
    for (auto const* rule : rules) {
      if (findRule(rules, rule->name) == rule) {
        names.push_back(rule->name);
      }
    }
    return names;
  }

  edm::ParameterSetDescription const* PluginDescriptions::main() const {
    auto const* found = fallback.get();
    for (auto const& entry : labelled) {
      found = found != nullptr ? found : entry.description.get();
    }
    return found;
  }
}  // namespace septum::internal

namespace edm {
  using Node = ParameterDescriptionNode;

  Node::ParameterDescriptionNode() : rule_{new Rule} {}
  Node::ParameterDescriptionNode(Node const& other) : rule_{new Rule{*other.rule_}} {}

  Node::ParameterDescriptionNode(RuleKind kind,
                                 std::string_view name,
                                 ParameterValue const& typeAndDefault,
                                 bool tracked,
                                 ParameterSetDescription const* content,
                                 std::string_view comment)
      : Node{} {
    rule_->kind = kind;
    rule_->name = name;
    rule_->comment = comment;
    rule_->value = typeAndDefault;
    rule_->tracked = tracked;
    if (content != nullptr) {
      rule_->content = std::make_shared<ParameterSetDescription>(*content);
    }
  }

  Node& Node::operator=(Node const& other) {
    Node copy{other};
    std::swap(rule_, copy.rule_);
    return *this;
  }

  Node::~ParameterDescriptionNode() { delete rule_; }
  void Node::setComment(std::string_view comment) { rule_->comment = comment; }
  void Node::setCriteria(WildcardValidationCriteria criteria) { rule_->criteria = criteria; }
  std::string const& Node::comment() const { return rule_->comment; }
  std::string const& Node::label() const { return rule_->name; }
  bool Node::isTracked() const { return rule_->tracked; }
  bool Node::hasDefault() const { return rule_->value.hasValue(); }
  Node* Node::clone() const { return new Node{*this}; }

  using ListNode = ParameterDescription<VParameterSet>;

  ListNode::ParameterDescription(std::string_view name, bool tracked, Comment const& note)
      : Node{RuleKind::Parameter, name, noDefault<VParameterSet>(), tracked, nullptr, note.comment()} {}

  ListNode::ParameterDescription(std::string_view name,
                                 ParameterSetDescription const& each,
                                 bool tracked,
                                 Comment const& note)
      : Node{RuleKind::Parameter, name, noDefault<VParameterSet>(), tracked, &each, note.comment()} {}

  ListNode::ParameterDescription(std::string_view name,
                                 ParameterSetDescription const& each,
                                 bool tracked,
                                 VParameterSet const& defaults,
                                 Comment const& note)
      : Node{RuleKind::Parameter, name, defaultOf(defaults), tracked, &each, note.comment()} {}

  using Description = ParameterSetDescription;

  Description::ParameterSetDescription() : content_{new DescriptionContent} {}
  Description::ParameterSetDescription(Description const& other) : content_{new DescriptionContent{*other.content_}} {}
  Description::~ParameterSetDescription() { delete content_; }

  Description& Description::operator=(Description const& other) {
    Description copy{other};
    std::swap(content_, copy.content_);
    return *this;
  }

  Node* Description::append(Node const& node, Presence presence) {
    std::vector<Rule const*> added;
    collectNamed(*node.rule_, added);
    for (auto const* rule : added) {
      if (!isLabelUnused(rule->name)) {
        refuseDescription("the parameter '" + rule->name + "' is described twice");
      }
    }
    content_->entries.push_back({node, presence});
    return &content_->entries.back().node;
  }

  Node* Description::addSwitch(Node const& selector, Node const& cases, Presence presence) {
    auto const& selecting = *selector.rule_;
    if (selecting.value.hasValue() && findCase(*cases.rule_, selecting.value) == nullptr) {
      refuseDescription("ifValue has no case for the default of '" + selecting.name + "'");
    }
    Node choice;
    choice.rule_->kind = Kind::Switch;
    choice.rule_->children.push_back(selecting);
    addCases(choice, cases);
    return append(choice, presence);
  }

  Node* Description::addVPSet(Name name, Description const& each) {
    return append(ListNode{name, each, true}, Presence::Required);
  }
  Node* Description::addVPSet(Name name, Description const& each, VParameterSet const& defaults) {
    return append(ListNode{name, each, true, defaults}, Presence::Required);
  }
  Node* Description::addVPSetUntracked(Name name, Description const& each) {
    return append(ListNode{name, each, false}, Presence::Required);
  }
  Node* Description::addVPSetUntracked(Name name, Description const& each, VParameterSet const& defaults) {
    return append(ListNode{name, each, false, defaults}, Presence::Required);
  }
  Node* Description::addVPSetOptional(Name name, Description const& each) {
    return append(ListNode{name, each, true}, Presence::Optional);
  }
  Node* Description::addVPSetOptional(Name name, Description const& each, VParameterSet const& defaults) {
    return append(ListNode{name, each, true, defaults}, Presence::Optional);
  }
  Node* Description::addVPSetOptionalUntracked(Name name, Description const& each) {
    return append(ListNode{name, each, false}, Presence::Optional);
  }
  Node* Description::addVPSetOptionalUntracked(Name name, Description const& each, VParameterSet const& defaults) {
    return append(ListNode{name, each, false, defaults}, Presence::Optional);
  }

  Node* Description::addNode(Node const& node) { return append(node, Presence::Required); }
  Node* Description::addNode(std::unique_ptr<Node> node) { return addNode(*node); }
  Node* Description::addOptionalNode(Node const& node, bool writeToCfi) { return append(node, optional(writeToCfi)); }
  Node* Description::addOptionalNode(std::unique_ptr<Node> node, bool writeToCfi) {
    return addOptionalNode(*node, writeToCfi);
  }

  void Description::setAllowAnything() { content_->anythingAllowed = true; }
  bool Description::anythingAllowed() const { return content_->anythingAllowed; }
  void Description::setUnknown() { content_->unknown = true; }
  bool Description::isUnknown() const { return content_->unknown; }
  void Description::setComment(std::string_view comment) { content_->comment = comment; }
  std::string const& Description::comment() const { return content_->comment; }
  bool Description::isLabelUnused(Name name) const { return findRule(namedRules(*this), name) == nullptr; }

  ConfigurationDescriptions::ConfigurationDescriptions(std::string_view kind, std::string_view pluginName)
      : content_{new PluginDescriptions{std::string{kind}, std::string{pluginName}, {}, {}, {}}} {}
  ConfigurationDescriptions::~ConfigurationDescriptions() { delete content_; }
  void ConfigurationDescriptions::setComment(std::string_view comment) { content_->comment = comment; }
  std::string const& ConfigurationDescriptions::comment() const { return content_->comment; }

  void ConfigurationDescriptions::add(std::string_view label, Description const& description) {
    addLabel(*content_, {std::string{label}, std::make_shared<Description>(description), {}});
  }

  void ConfigurationDescriptions::add(std::string_view label, DescriptionCloner const& changes) {
    addLabel(*content_, {std::string{label}, nullptr, changes});
  }

  void ConfigurationDescriptions::addWithDefaultLabel(Description const& description) {
    auto const& [kind, name] = std::pair{content_->kind, content_->pluginName};
    auto const label = kind == "Source" ? "source" : kind == "Service" ? name : defaultModuleLabel(name);
    if (isPythonName(label)) {
      add(label, description);
    } else {
      addDefault(description);  // A name such as Fit<float> or Pass gives no usable label.
    }
  }

  void ConfigurationDescriptions::addDefault(Description const& description) {
    if (content_->fallback) {
      refuseDescription("addDefault is called twice");
    }
    content_->fallback = std::make_shared<Description>(description);
  }

  std::string defaultModuleLabel(std::string_view pluginName) {
    std::string label{pluginName};
    std::erase(label, ':');
    auto end = std::find_if_not(label.begin(), label.end(), isCapital);
    if (end != label.end() && end - label.begin() > 1) {
      --end;  // The last of several capitals starts the next word.
    }
    std::transform(label.begin(), end, label.begin(),
                   [](char letter) { return static_cast<char>(letter - 'A' + 'a'); });
    return label;
  }
}  // namespace edm
