#pragma once

#include <optional>
#include <string>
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

  /// Likewise, for the part of the job that `shard` names: "I/N" or "auto".
  edm::ParameterSet loadShard(std::string const& shard,
                              std::vector<std::string> const& argv,
                              std::optional<std::string> const& text);
  /// The name that a file of that shard gets.
  std::string nameForShard(std::string const& shard, std::string const& fileName);
  /// Once that job has ended well, marks its outputs as the shard's.
  void finishShard(bool isComplete);
}  // namespace septum::internal
