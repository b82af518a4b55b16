#pragma once

#include <string>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSetfwd.h"

namespace septum::internal {
  /// Checks a plugin's configuration against its `fillDescriptions` (if not null) and fills in the defaults.
  /// Names starting with `@`, and `mightGet`, always pass. The caller adds the module to an exception's context.
  void validate(void (*describe)(edm::ConfigurationDescriptions&), edm::ParameterSet&);

  /// Starts a new record of what is read from this set, from the sets nested in it, and from later copies of either.
  void trackReads(edm::ParameterSet&);

  /// What has not been read since `trackReads`, as "name", "pset.name" or "vpset[2].name".
  std::vector<std::string> unreadParameters(edm::ParameterSet const&);
}  // namespace septum::internal
