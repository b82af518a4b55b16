#pragma once

#include <cstdint>
#include <string_view>

namespace edm {
  class ParameterSet;
}

// What a program that runs jobs needs of the logger. Until it is configured, all but debug and info go to stderr.
namespace septum::internal {

  // Replaces the destinations and resets all counts. If it throws, the previous configuration stays.
  void configureLogging(edm::ParameterSet const& messageLogger);

  // Writes the statistics. Later messages still reach their destinations.
  void finishLogging();

  // logNumbered shows nothing unless (ordinal - 1) is a multiple of this; 0 if it never shows anything.
  std::uint64_t reportInterval(std::string_view category);

  // Keeps logNumbered from writing to stderr. Returns whether the category would have been shown there.
  bool withholdFromStderr(std::string_view category);

  // An undecorated framework message, whose ordinal (from 1) stands in for the category's count.
  void logNumbered(std::string_view category, std::uint64_t ordinal, std::string_view text);

}  // namespace septum::internal
