#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "FWCore/MessageLogger/src/Settings.h"

namespace septum::internal {

  /// Where messages go, and the counts that decide which do. Only the const methods may be called concurrently.
  class Destination {
  public:
    /// Throws `FileOpenError`.
    explicit Destination(DestinationSettings settings);

    DestinationSettings const& settings() const { return settings_; }

    /// False if there is no need to call `admit`.
    bool notices(Severity severity, std::string_view category) const {
      return isInStatistics(severity) || settings_.quotaFor(severity, category).limit != 0;
    }

    /// Counts a message, and says whether to show it.
    bool admit(Severity severity, std::string_view category, std::string_view moduleLabel);

    /// Flushes, so that a crash loses nothing.
    void write(std::string_view text);

    void writeStatistics();

  private:
    struct Count {
      std::uint64_t sinceSilence = 0;
      std::chrono::steady_clock::time_point last = {};
      std::uint64_t total = 0;
      std::uint64_t shown = 0;
    };

    bool isInStatistics(Severity severity) const {
      return settings_.statistics && severity >= settings_.statisticsThreshold;
    }

    DestinationSettings settings_;
    std::ofstream file_;
    bool failureReported_ = false;
    /// By severity, category and module label.
    std::map<std::tuple<Severity, std::string, std::string>, Count> counts_;
  };

  /// Whether a quota shows the message with this ordinal, from 1.
  inline bool shows(Quota const& quota, std::uint64_t ordinal) {
    auto const every = static_cast<std::uint64_t>(quota.reportEvery);
    return (ordinal - 1) % every == 0 &&
           (quota.limit < 0 || (ordinal - 1) / every < static_cast<std::uint64_t>(quota.limit));
  }

}  // namespace septum::internal
