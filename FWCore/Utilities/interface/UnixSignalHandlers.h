#pragma once

#include <atomic>
#include <csignal>

namespace edm {

  /// Once it is set, `cmsRun` reads no further event, and ends as it does for a signal.
  extern std::atomic<bool> shutdown_flag;

  using CFUNC = void (*)(int, siginfo_t*, void*);

  void installSig(int signal, CFUNC handler);
  /// Also unblocks the signal for the calling thread.
  void installCustomHandler(int signal, CFUNC handler);

  /// Blocks all signals for the calling thread. `reenableSigs(before)` undoes that.
  void disableAllSigs(sigset_t* before);
  void reenableSigs(sigset_t* mask);
  /// These edit a mask for `reenableSigs`.
  void enableSignal(sigset_t* mask, int signal);
  void disableSignal(sigset_t* mask, int signal);

}  // namespace edm
