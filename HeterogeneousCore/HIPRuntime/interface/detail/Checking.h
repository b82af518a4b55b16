#pragma once

namespace septum::internal {
  /// What fresh memory is filled with in the checking mode: NaN as a floating-point number, -1 as an integer.
  inline constexpr int poisonByte = 0xff;

  /// Whether this is the CPU back end in its checking mode, in which work runs as late as HIP allows.
  bool isChecking();

  /// While set, the CPU back end wakes no background thread for the calling thread's work, which that thread must then
  /// wait for. No effect on a GPU.
  void promiseToWait(bool promised);

#ifdef SEPTUM_BACKEND_CPU
  /// For a kernel of a test: as after a fault on a GPU, all further work is dropped, and launches, waits and queries
  /// return hipErrorLaunchFailure.
  void faultDevice();
#endif
}  // namespace septum::internal
