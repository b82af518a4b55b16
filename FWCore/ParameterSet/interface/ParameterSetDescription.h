#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "FWCore/ParameterSet/interface/DescriptionNodes.h"

namespace edm {
  /// Which parameters a set may and must hold, and their defaults. A missing parameter gets its default, unless it is
  /// optional: that default only goes into the generated Python files. Nest with `add<ParameterSetDescription>`.
  /// Returned pointers last as long as the description.
  class ParameterSetDescription {
    using Node = ParameterDescriptionNode;
    using Name = std::string_view;
    using Kind = septum::internal::RuleKind;
    using Presence = septum::internal::Presence;

  public:
    ParameterSetDescription();
    ParameterSetDescription(ParameterSetDescription const&);
    ParameterSetDescription& operator=(ParameterSetDescription const&);
    ~ParameterSetDescription();

    template <class T>
    Node* add(Name name) {
      return addBare<T>(Kind::Parameter, name, true, Presence::Required);
    }
    template <class T>
    Node* add(Name name, T const& value) {
      return addValue(name, value, true, Presence::Required);
    }
    template <class T>
    Node* addUntracked(Name name) {
      return addBare<T>(Kind::Parameter, name, false, Presence::Required);
    }
    template <class T>
    Node* addUntracked(Name name, T const& value) {
      return addValue(name, value, false, Presence::Required);
    }
    template <class T>
    Node* addOptional(Name name) {
      return addBare<T>(Kind::Parameter, name, true, Presence::Optional);
    }
    template <class T>
    Node* addOptional(Name name, T const& value) {
      return addValue(name, value, true, Presence::Optional);
    }
    template <class T>
    Node* addOptionalUntracked(Name name) {
      return addBare<T>(Kind::Parameter, name, false, Presence::Optional);
    }
    template <class T>
    Node* addOptionalUntracked(Name name, T const& value) {
      return addValue(name, value, false, Presence::Optional);
    }
    template <class T>
    Node* addObsolete(Name name) {
      return addBare<T>(Kind::Parameter, name, true, Presence::Obsolete);
    }
    template <class T>
    Node* addObsoleteUntracked(Name name) {
      return addBare<T>(Kind::Parameter, name, false, Presence::Obsolete);
    }

    Node* addVPSet(Name, ParameterSetDescription const& each);
    Node* addVPSet(Name, ParameterSetDescription const& each, VParameterSet const& defaults);
    Node* addVPSetUntracked(Name, ParameterSetDescription const& each);
    Node* addVPSetUntracked(Name, ParameterSetDescription const& each, VParameterSet const& defaults);
    Node* addVPSetOptional(Name, ParameterSetDescription const& each);
    Node* addVPSetOptional(Name, ParameterSetDescription const& each, VParameterSet const& defaults);
    Node* addVPSetOptionalUntracked(Name, ParameterSetDescription const& each);
    Node* addVPSetOptionalUntracked(Name, ParameterSetDescription const& each, VParameterSet const& defaults);

    template <class T>
    Node* addWildcard(Name pattern) {
      return addBare<T>(Kind::Wildcard, pattern, true, Presence::Optional);
    }
    template <class T>
    Node* addWildcardUntracked(Name pattern) {
      return addBare<T>(Kind::Wildcard, pattern, false, Presence::Optional);
    }

    // In these four, `content` is nothing, or the description of the sets that the labels name.
    template <class T, class... Content>
    Node* labelsFrom(Name name, Content const&... content) {
      return addBare<T>(Kind::LabelsFrom, name, true, Presence::Required, &content...);
    }
    template <class T, class... Content>
    Node* labelsFromUntracked(Name name, Content const&... content) {
      return addBare<T>(Kind::LabelsFrom, name, false, Presence::Required, &content...);
    }
    template <class T, class... Content>
    Node* labelsFromOptional(Name name, bool writeToCfi, Content const&... content) {
      return addBare<T>(Kind::LabelsFrom, name, true, optional(writeToCfi), &content...);
    }
    template <class T, class... Content>
    Node* labelsFromOptionalUntracked(Name name, bool writeToCfi, Content const&... content) {
      return addBare<T>(Kind::LabelsFrom, name, false, optional(writeToCfi), &content...);
    }

    Node* addNode(Node const&);
    Node* addNode(std::unique_ptr<Node>);
    Node* addOptionalNode(Node const&, bool writeToCfi);
    Node* addOptionalNode(std::unique_ptr<Node>, bool writeToCfi);

    /// The value of `selector` chooses which of the cases applies.
    template <class T>
    Node* ifValue(ParameterDescription<T> const& selector, std::unique_ptr<ParameterDescriptionCases<T>> cases) {
      return addSwitch(selector, *cases, Presence::Required);
    }
    template <class T>
    Node* ifValueOptional(ParameterDescription<T> const& selector,
                          std::unique_ptr<ParameterDescriptionCases<T>> cases,
                          bool writeToCfi) {
      return addSwitch(selector, *cases, optional(writeToCfi));
    }

    /// Nothing is asked for unless one of the two is configured; then both are.
    template <class First, class Second>
    Node* ifExists(First const& first, Second const& second) {
      using namespace septum::internal;
      return addNode(combine(Kind::IfExists, nodeOf(first), nodeOf(second)));
    }
    template <class First, class Second>
    Node* ifExistsOptional(First const& first, Second const& second, bool writeToCfi) {
      using namespace septum::internal;
      return addOptionalNode(combine(Kind::IfExists, nodeOf(first), nodeOf(second)), writeToCfi);
    }

    /// Lets parameters pass that are not described.
    void setAllowAnything();
    bool anythingAllowed() const;
    /// Turns every check off, and the defaults with them.
    void setUnknown();
    bool isUnknown() const;
    void setComment(std::string_view);
    std::string const& comment() const;
    bool isLabelUnused(Name) const;

    /// Fills in defaults. Throws `Configuration`, listing every fault of the set.
    void validate(ParameterSet&) const;

  private:
    friend struct septum::internal::DescriptionAccess;

    static Presence optional(bool written) { return written ? Presence::Optional : Presence::OptionalUnwritten; }

    template <class T>
    Node* addBare(Kind kind, Name name, bool tracked, Presence presence, ParameterSetDescription const* content = {}) {
      return append(Node{kind, name, septum::internal::noDefault<T>(), tracked, content}, presence);
    }
    template <class T>
    Node* addValue(Name name, T const& value, bool tracked, Presence presence) {
      using namespace septum::internal;
      return append(Node{Kind::Parameter, name, defaultOf(value), tracked, contentOf(value)}, presence);
    }
    Node* addSwitch(Node const& selector, Node const& cases, Presence);
    Node* append(Node const&, Presence);

    septum::internal::DescriptionContent* content_;  // Owned.
  };
}  // namespace edm
