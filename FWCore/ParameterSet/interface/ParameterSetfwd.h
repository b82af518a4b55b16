#pragma once

#include <vector>

namespace edm {
  class ConfigurationDescriptions;
  class ParameterSet;
  class ParameterSetDescription;
  class ParameterSetID;
  using VParameterSet = std::vector<ParameterSet>;
}  // namespace edm
