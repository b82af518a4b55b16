#pragma once

#include <memory>
#include <type_traits>

#include "FWCore/ParameterSet/interface/detail/ParameterValue.h"

namespace edm {
  class ParameterDescriptionNode;
}

// What the templates of the description headers call, so that their work is compiled once, in the library.
namespace septum::internal {
  enum class RuleKind : unsigned char { Parameter, Wildcard, LabelsFrom, And, Or, Xor, IfExists, Switch };
  enum class Presence : unsigned char { Required, Optional, OptionalUnwritten, Obsolete };

  struct Rule;
  struct DescriptionContent;
  struct PluginDescriptions;
  struct DescriptionAccess;

  // A nested set is described under the type ParameterSetDescription, with its content in the place of a default.
  template <class T>
  ParameterValue noDefault() {
    using Stored = std::conditional_t<std::is_same_v<T, edm::ParameterSetDescription>, edm::ParameterSet, T>;
    return ParameterValue{parameterType<Stored>()};
  }
  template <class T>
  ParameterValue defaultOf(T const& value) {
    return ParameterValue::of(value);
  }
  ParameterValue defaultOf(edm::ParameterSetDescription const&);
  template <class T>
  edm::ParameterSetDescription const* contentOf(T const& value) {
    if constexpr (std::is_same_v<T, edm::ParameterSetDescription>) {
      return &value;
    } else {
      return nullptr;
    }
  }

  inline edm::ParameterDescriptionNode const& nodeOf(edm::ParameterDescriptionNode const& node) { return node; }
  template <class Node>
    requires std::is_convertible_v<Node*, edm::ParameterDescriptionNode const*>
  edm::ParameterDescriptionNode const& nodeOf(std::unique_ptr<Node> const& node) {
    return *node;
  }

  template <class T>
  concept NodeOrPointer = requires(T const& operand) { internal::nodeOf(operand); };

  std::unique_ptr<edm::ParameterDescriptionNode> combine(RuleKind,
                                                         edm::ParameterDescriptionNode const& left,
                                                         edm::ParameterDescriptionNode const& right);
  void addCase(edm::ParameterDescriptionNode& cases, ParameterValue const&, edm::ParameterDescriptionNode const&);
  void addCases(edm::ParameterDescriptionNode& cases, edm::ParameterDescriptionNode const& more);
}  // namespace septum::internal
