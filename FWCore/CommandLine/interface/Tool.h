#pragma once

#include <boost/program_options/options_description.hpp>
#include <functional>
#include <string>
#include <vector>

// What Septum's small programs share. Boost.Program_options parses every C++ command line of the project.
namespace septum::internal {

  namespace po = boost::program_options;

  /// Reported together with the program's usage.
  struct UsageError : po::error {
    using po::error::error;
  };

  /// The whole of `main`. Fills the variables that `options` are bound to, and calls `tool` with the other arguments.
  /// Answers `--help` with `usage` and the options, and turns any exception into a message and exit code 1.
  int runTool(int argc,
              char** argv,
              char const* usage,
              po::options_description options,
              std::function<void(std::vector<std::string> const& arguments)> const& tool);

}  // namespace septum::internal
