#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/MessageLogger/interface/detail/Severity.h"

namespace edm {
  class ParameterSet;
}

namespace septum::internal {

  /// As a configuration spells them, in the order of Severity.
  inline constexpr std::array severityNames{"DEBUG", "INFO", "FWKINFO", "WARNING", "ERROR", "SYSTEM"};

  constexpr std::size_t indexOf(Severity severity) { return static_cast<std::size_t>(severity); }

  /// Which of a run of like messages are shown.
  struct Quota {
    int limit = -1;  ///< At most this many; all if negative.
    int reportEvery = 1;
    int timespan = 0;  ///< Seconds of silence after which counting starts again; never if 0.
  };

  using QuotaBySeverity = std::array<Quota, severityNames.size()>;

  struct DestinationSettings {
    /// "cerr", "cout" or the path of a file.
    std::string output = "cerr";
    Severity threshold = Severity::fwkInfo;
    Severity statisticsThreshold = Severity::info;
    bool timeStamps = true;
    bool statistics = false;
    bool resetStatistics = false;
    std::map<std::string, QuotaBySeverity, std::less<>> namedCategories = {};
    QuotaBySeverity otherCategories = {};

    /// Has a limit of 0 below the threshold.
    Quota quotaFor(Severity severity, std::string_view category) const;
  };

  /// The MessageLogger configuration with every default resolved. As constructed, what holds before there is one.
  struct LogSettings {
    std::vector<DestinationSettings> destinations = {DestinationSettings{}};
    std::set<std::string, std::less<>> debugModules = {};
    /// By module label: this severity and all below it are dropped.
    std::map<std::string, Severity, std::less<>> suppressed = {};
  };

  /// Throws `Configuration`.
  LogSettings readLogSettings(edm::ParameterSet const& messageLogger);

}  // namespace septum::internal
