#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "FWCore/ParameterSet/interface/Parameter.h"

namespace septum::internal {

  /// While it lives, notes what this thread looks for in vain, though a parameter is all but that. A plugin without a
  /// description would go on with its default.
  class MissedParameters {
  public:
    MissedParameters();
    MissedParameters(MissedParameters const&) = delete;
    MissedParameters& operator=(MissedParameters const&) = delete;
    ~MissedParameters();

    /// `type` is null if any would have done.
    static void note(edm::ParameterSet const& pset, std::string_view name, ParameterType const* type, bool tracked);

    /// Throws a Configuration error if such a parameter, at any depth of this set, is still unread.
    void refuseIn(edm::ParameterSet const& pset) const;

  private:
    MissedParameters* outer_;
    std::map<std::shared_ptr<Parameter const>, std::string> faults_;
  };

}  // namespace septum::internal
