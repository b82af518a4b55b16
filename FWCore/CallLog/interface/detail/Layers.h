#pragma once

#include <string>

namespace septum::internal {

  /// The value of SEPTUM_LAYER when the library was loaded.
  extern unsigned logLayers;

  std::string addressText(void const* address);

  /// `-n` for "n", and `--alpha` for "alpha".
  std::string benchFlag(std::string const& name);

  /// Stops the bench lines of this process if its arguments end a line of the bench log. A shell that runs the log
  /// would otherwise never reach the end of it. Call it before there are other threads.
  void stopBenchLinesIfReplaying(int argc, char const* const* argv);

}  // namespace septum::internal
