#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {
  /// Thrown when the configuration ends the job itself, with `sys.exit`.
  struct ConfigurationExit {
    int code;
  };

  /// Starts the interpreter that SEPTUM_PYTHON names, unless one is running. It then lives as long as the process,
  /// with the GIL released and no signal handlers.
  void ensurePython();

  /// Runs the configuration file `argv[0]`, or `text` in its place, and returns the whole job.
  /// Throws edm::Exception, with the job's exit code, or ConfigurationExit.
  edm::ParameterSet loadConfiguration(std::vector<std::string> const& argv, std::optional<std::string> const& text);

  using PythonArgument = std::variant<bool, std::string, std::optional<std::string>, std::vector<std::string>>;

  /// Calls a Python function that returns an encoded PSet or None, and that fails as a configuration does.
  edm::ParameterSet callPython(char const* module, char const* function, std::vector<PythonArgument> const& arguments);
}  // namespace septum::internal
