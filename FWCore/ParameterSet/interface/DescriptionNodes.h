#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/detail/NodeSupport.h"

namespace edm {
  class Comment {
  public:
    Comment() = default;
    explicit Comment(std::string_view text) : text_{text} {}
    std::string const& comment() const { return text_; }

  private:
    std::string text_;
  };

  enum WildcardValidationCriteria { RequireZeroOrMore, RequireAtLeastOne, RequireExactlyOne };

  /// One rule about a ParameterSet. The derived classes only build it, so a node may be copied as its base.
  class ParameterDescriptionNode {
  public:
    ParameterDescriptionNode(ParameterDescriptionNode const&);
    ParameterDescriptionNode& operator=(ParameterDescriptionNode const&);
    virtual ~ParameterDescriptionNode();

    void setComment(std::string_view);
    std::string const& comment() const;
    std::string const& label() const;
    bool isTracked() const;
    bool hasDefault() const;
    ParameterDescriptionNode* clone() const;

  protected:
    ParameterDescriptionNode();
    /// `content` describes a nested set, or each set of a list; null lets it hold anything.
    ParameterDescriptionNode(septum::internal::RuleKind,
                             std::string_view name,
                             septum::internal::ParameterValue const& typeAndDefault,
                             bool tracked,
                             ParameterSetDescription const* content = nullptr,
                             std::string_view comment = {});
    void setCriteria(WildcardValidationCriteria);

  private:
    friend class ParameterSetDescription;
    friend struct septum::internal::DescriptionAccess;
    septum::internal::Rule* rule_;  // Owned.
  };

  using ParameterDescriptionBase = ParameterDescriptionNode;
  using ParameterWildcardBase = ParameterDescriptionNode;

  /// Asks for nothing: a case of `ifValue` that needs no parameter.
  class EmptyGroupDescription : public ParameterDescriptionNode {
  public:
    EmptyGroupDescription() = default;
  };

  template <class T>
  class ParameterDescription : public ParameterDescriptionNode {
    static constexpr auto kind = septum::internal::RuleKind::Parameter;

  public:
    ParameterDescription(std::string_view name, bool tracked, Comment const& note = {})
        : ParameterDescriptionNode{kind, name, septum::internal::noDefault<T>(), tracked, nullptr, note.comment()} {}
    ParameterDescription(std::string_view name, T const& value, bool tracked, Comment const& note = {})
        : ParameterDescriptionNode{
              kind,          name, septum::internal::defaultOf(value), tracked, septum::internal::contentOf(value),
              note.comment()} {}
  };

  template <>
  class ParameterDescription<VParameterSet> : public ParameterDescriptionNode {
  public:
    ParameterDescription(std::string_view name, bool tracked, Comment const& = {});
    ParameterDescription(std::string_view name, ParameterSetDescription const& each, bool tracked, Comment const& = {});
    ParameterDescription(std::string_view name,
                         ParameterSetDescription const& each,
                         bool tracked,
                         VParameterSet const& defaults,
                         Comment const& = {});
  };

  /// Any parameters of type T whose names match the pattern.
  template <class T>
  class ParameterWildcard : public ParameterDescriptionNode {
    static constexpr auto kind = septum::internal::RuleKind::Wildcard;

  public:
    ParameterWildcard(std::string_view pattern, WildcardValidationCriteria criteria, bool tracked)
        : ParameterDescriptionNode{kind, pattern, septum::internal::noDefault<T>(), tracked} {
      setCriteria(criteria);
    }
    ParameterWildcard(std::string_view pattern,
                      WildcardValidationCriteria criteria,
                      bool tracked,
                      ParameterSetDescription const& content)
        : ParameterDescriptionNode{kind, pattern, septum::internal::noDefault<T>(), tracked, &content} {
      setCriteria(criteria);
    }
  };

  /// A vstring, whose entries name further parameters of type T.
  template <class T>
  class AllowedLabelsDescription : public ParameterDescriptionNode {
    static constexpr auto kind = septum::internal::RuleKind::LabelsFrom;

  public:
    AllowedLabelsDescription(std::string_view name, bool tracked)
        : ParameterDescriptionNode{kind, name, septum::internal::noDefault<T>(), tracked} {}
    AllowedLabelsDescription(std::string_view name, ParameterSetDescription const& content, bool tracked)
        : ParameterDescriptionNode{kind, name, septum::internal::noDefault<T>(), tracked, &content} {}
  };

  /// The cases of `ifValue`, written `1 >> node or 2 >> node`.
  template <class T>
  class ParameterDescriptionCases : public ParameterDescriptionNode {
  public:
    ParameterDescriptionCases(T const& value, ParameterDescriptionNode const& node) {
      septum::internal::addCase(*this, septum::internal::ParameterValue::of(value), node);
    }
  };

  template <septum::internal::NodeOrPointer Left, septum::internal::NodeOrPointer Right>
  std::unique_ptr<ParameterDescriptionNode> operator&&(Left const& left, Right const& right) {
    using namespace septum::internal;
    return combine(RuleKind::And, nodeOf(left), nodeOf(right));
  }

  template <septum::internal::NodeOrPointer Left, septum::internal::NodeOrPointer Right>
  std::unique_ptr<ParameterDescriptionNode> operator||(Left const& left, Right const& right) {
    using namespace septum::internal;
    return combine(RuleKind::Or, nodeOf(left), nodeOf(right));
  }

  template <septum::internal::NodeOrPointer Left, septum::internal::NodeOrPointer Right>
  std::unique_ptr<ParameterDescriptionNode> operator^(Left const& left, Right const& right) {
    using namespace septum::internal;
    return combine(RuleKind::Xor, nodeOf(left), nodeOf(right));
  }

  template <class Value, septum::internal::NodeOrPointer Node>
  auto operator>>(Value const& value, Node const& node) {
    using T = std::conditional_t<std::is_convertible_v<Value const&, std::string>, std::string, Value>;
    return std::make_unique<ParameterDescriptionCases<T>>(value, septum::internal::nodeOf(node));
  }

  template <class T>
  std::unique_ptr<ParameterDescriptionCases<T>> operator||(std::unique_ptr<ParameterDescriptionCases<T>> left,
                                                           std::unique_ptr<ParameterDescriptionCases<T>> right) {
    septum::internal::addCases(*left, *right);
    return left;
  }

  /// Cases that ask for nothing, so that `ifValue` only limits a parameter to these values.
  template <class T, class... More>
  std::unique_ptr<ParameterDescriptionCases<T>> allowedValues(T const& first, More const&... more) {
    auto cases = std::make_unique<ParameterDescriptionCases<T>>(first, EmptyGroupDescription{});
    (septum::internal::addCases(*cases, ParameterDescriptionCases<T>(more, EmptyGroupDescription{})), ...);
    return cases;
  }
}  // namespace edm
