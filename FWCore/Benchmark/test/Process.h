#pragma once

#include <functional>
#include <string>
#include <vector>

namespace septum::internal {

  using Words = std::vector<std::string>;

  struct Finished {
    bool succeeded = false;
    /// Its stdout and stderr.
    std::string output = {};
    double seconds = 0, peakMiB = 0;
  };

  /// Throws if the program fails.
  Finished runProgram(Words const& command);
  /// Passes on each line of the program's stdout as it is written, and leaves it our stderr. Throws if it fails.
  void forEachLineOf(Words const& command, std::function<void(std::string const&)> const& take);
  double numberAfter(std::string const& output, std::string const& label);

  inline constexpr char const* countingNeeds = "valgrind, and a build without AVX-512";
  bool canCountInstructions();
  /// By callgrind, over all threads.
  double countInstructions(Words command);

}  // namespace septum::internal
