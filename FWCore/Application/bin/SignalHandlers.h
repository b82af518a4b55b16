#pragma once

#include <atomic>

namespace septum::internal {

  /// From now on SIGINT, SIGTERM and SIGUSR2 set `stopRequested`; a second one ends the process at once.
  void stopOnSignals(std::atomic<bool>& stopRequested);
  /// The signal that asked for the stop, or 0.
  int stopSignal();

  /// From now on a crash prints the module, the event and a stack trace before the process dies of it.
  void reportCrashes();

}  // namespace septum::internal
