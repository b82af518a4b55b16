#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {
  /// Shared by the copies of a set, which is how a read through any of them is noticed.
  struct Parameter {
    std::string name;
    ParameterValue value;
    bool tracked;
    mutable std::atomic<bool> wasRead{false};
  };

  /// Works on parameters of any type, and never counts as reading one.
  struct ParameterAccess {
    /// Sorted by name.
    static std::vector<std::shared_ptr<Parameter const>> const& all(edm::ParameterSet const&);
    static Parameter const* find(edm::ParameterSet const&, std::string_view name);
    static void set(edm::ParameterSet& pset, std::string_view name, ParameterValue const& value, bool tracked) {
      pset.set(name, value, tracked);
    }
  };

  /// The framework's own parameters, which any plugin may be given.
  inline bool isFrameworkParameter(std::string_view name) { return name.starts_with('@') || name == "mightGet"; }

  /// "cms.untracked.int32"
  std::string pythonType(ParameterType const*, bool tracked);
  /// "cms.untracked.int32(3)"
  std::string pythonValue(ParameterValue const&, bool tracked, unsigned indent = 0);
  /// "3"
  std::string pythonArguments(ParameterValue const&, unsigned indent = 0);
  std::string pythonString(std::string_view);
  bool isPythonName(std::string_view);
  /// "name = value", or an equivalent if the name is no Python identifier.
  std::string pythonKeyword(std::string_view name, std::string const& value);
  /// What goes between the brackets of a call that starts at `indent`: an argument a line.
  std::string pythonLines(std::vector<std::string> const& arguments, unsigned indent);
  inline constexpr unsigned pythonIndent = 4;

  /// Says that `given` is not of the wanted type and trackedness.
  std::string describeMismatch(std::string const& path, Parameter const& given, ParameterType const*, bool tracked);
}  // namespace septum::internal
