#include "FWCore/ParameterSet/interface/MissedParameters.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace septum::internal {

  namespace {
    thread_local MissedParameters* currentMisses = nullptr;

    std::string plainLetters(std::string_view name) {
      std::string plain;
      for (unsigned char const letter : name)
        if (letter != '_')
          plain += static_cast<char>(std::tolower(letter));
      return plain;
    }

    /// Other capitals, two letters swapped, or one left out. Pairs such as `xMin` and `yMin`, or `cut` and `cut2`, are
    /// no slips: a module may keep its parameters and read one of them later.
    bool isSlip(std::string_view first, std::string_view second) {
      constexpr std::size_t shortest = 4;
      auto shorter = plainLetters(first), longer = plainLetters(second);
      if (shorter.size() > longer.size())
        std::swap(shorter, longer);
      if (shorter == longer || shorter.size() < shortest)
        return shorter == longer;
      auto const at = std::ranges::mismatch(shorter, longer).in2 - longer.begin();
      if (std::isdigit(static_cast<unsigned char>(longer[at])) != 0)
        return false;
      if (shorter.size() != longer.size())
        longer.erase(at, 1);
      else if (at + 1 < std::ssize(longer))
        std::swap(longer[at], longer[at + 1]);
      return shorter == longer;
    }
  }  // namespace

  MissedParameters::MissedParameters() : outer_(std::exchange(currentMisses, this)) {}

  MissedParameters::~MissedParameters() { currentMisses = outer_; }

  void MissedParameters::note(edm::ParameterSet const& pset,
                              std::string_view name,
                              ParameterType const* type,
                              bool tracked) {
    if (currentMisses == nullptr)
      return;
    for (auto const& given : ParameterAccess::all(pset))
      if (given->name == name)
        currentMisses->faults_[given] = describeMismatch(given->name, *given, type, tracked);
      else if (!given->wasRead && !isFrameworkParameter(given->name) && isSlip(given->name, name))
        currentMisses->faults_[given] =
            "unknown parameter '" + given->name + "'. Did you mean '" + std::string(name) + "'?";
  }

  void MissedParameters::refuseIn(edm::ParameterSet const& pset) const {
    if (faults_.empty())
      return;
    for (auto const& parameter : ParameterAccess::all(pset)) {
      if (auto const fault = faults_.find(parameter); fault != faults_.end() && !parameter->wasRead)
        throw edm::Exception(edm::errors::Configuration) << fault->second;
      if (parameter->value.is<edm::ParameterSet>())
        refuseIn(parameter->value.as<edm::ParameterSet>());
      else if (parameter->value.is<edm::VParameterSet>())
        for (auto const& item : parameter->value.as<edm::VParameterSet>())
          refuseIn(item);
    }
  }

}  // namespace septum::internal
