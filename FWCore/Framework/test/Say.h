#pragma once

#include <cstdio>
#include <sstream>

namespace {

  /// Prints its arguments as one line, which lines from other threads cannot break.
  template <class... Words>
  void say(Words const&... words) {
    std::ostringstream line;
    ((line << ' ' << words), ...);
    std::puts(line.str().c_str() + 1);
  }

}  // namespace
