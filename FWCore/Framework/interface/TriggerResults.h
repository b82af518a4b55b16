#pragma once

#include <string>
#include <utility>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSetID.h"
#include "FWCore/Utilities/interface/PathStatus.h"

namespace edm {

  /// The names of a process's Paths, in the order of its TriggerResults.
  class TriggerNames {
  public:
    using Strings = std::vector<std::string>;

    TriggerNames() = default;
    explicit TriggerNames(Strings names);

    std::size_t size() const { return names_.size(); }
    std::string const& triggerName(unsigned int index) const { return names_.at(index); }
    /// `size()` if there is no such Path.
    unsigned int triggerIndex(std::string_view name) const;
    Strings const& triggerNames() const { return names_; }
    /// Equal for equal lists of names.
    ParameterSetID const& parameterSetID() const { return id_; }

  private:
    Strings names_;
    ParameterSetID id_;
  };

  /// How each Path ended. Without an index, the queries ask whether it holds for any Path.
  class TriggerResults {
  public:
    TriggerResults() = default;
    TriggerResults(std::vector<HLTPathStatus> paths, TriggerNames const& names)
        : paths_(std::move(paths)), names_(&names) {}

    unsigned int size() const { return static_cast<unsigned int>(paths_.size()); }
    HLTPathStatus const& at(unsigned int path) const { return paths_.at(path); }
    HLTPathStatus const& operator[](unsigned int path) const { return at(path); }
    bool accept(unsigned int path) const { return at(path).accept(); }
    bool wasrun(unsigned int path) const { return at(path).wasrun(); }
    bool error(unsigned int path) const { return at(path).error(); }
    hlt::HLTState state(unsigned int path) const { return at(path).state(); }
    unsigned int index(unsigned int path) const { return at(path).index(); }
    bool accept() const { return any(&HLTPathStatus::accept); }
    bool wasrun() const { return any(&HLTPathStatus::wasrun); }
    bool error() const { return any(&HLTPathStatus::error); }

    TriggerNames const& names() const;
    ParameterSetID const& parameterSetID() const { return names().parameterSetID(); }

  private:
    bool any(bool (HLTPathStatus::*holds)() const) const;

    std::vector<HLTPathStatus> paths_;
    TriggerNames const* names_ = nullptr;
  };

  using HLTGlobalStatus = TriggerResults;

  /// TriggerResults whose Paths can also be given by name. An unknown name throws.
  class TriggerResultsByName : public TriggerResults {
  public:
    explicit TriggerResultsByName(TriggerResults const& results) : TriggerResults(results) {}

    using TriggerResults::accept, TriggerResults::at, TriggerResults::error, TriggerResults::index;
    using TriggerResults::state, TriggerResults::wasrun, TriggerResults::operator[];

    HLTPathStatus const& at(std::string const& path) const;
    HLTPathStatus const& operator[](std::string const& path) const { return at(path); }
    bool accept(std::string const& path) const { return at(path).accept(); }
    bool wasrun(std::string const& path) const { return at(path).wasrun(); }
    bool error(std::string const& path) const { return at(path).error(); }
    hlt::HLTState state(std::string const& path) const { return at(path).state(); }
    unsigned int index(std::string const& path) const { return at(path).index(); }

    bool isValid() const { return true; }
    std::string const& triggerName(unsigned int path) const { return names().triggerName(path); }
    unsigned int triggerIndex(std::string const& path) const { return names().triggerIndex(path); }
    TriggerNames::Strings const& triggerNames() const { return names().triggerNames(); }
  };

}  // namespace edm
