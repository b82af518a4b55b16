#include "FWCore/Utilities/interface/UnixSignalHandlers.h"

#include "FWCore/Utilities/interface/Exception.h"

namespace edm {

  namespace {
    void requireSignal(int status, int signal) {
      if (status != 0)
        throw Exception(errors::LogicError) << signal << " is no signal that a program can handle.";
    }
  }  // namespace

  std::atomic<bool> shutdown_flag = false;

  void installSig(int signal, CFUNC handler) {
    struct sigaction action{};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    requireSignal(sigaction(signal, &action, nullptr), signal);
  }

  void installCustomHandler(int signal, CFUNC handler) {
    installSig(signal, handler);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  }

  void disableAllSigs(sigset_t* before) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, before);
  }

  void reenableSigs(sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); }

  void enableSignal(sigset_t* mask, int signal) { requireSignal(sigdelset(mask, signal), signal); }

  void disableSignal(sigset_t* mask, int signal) { requireSignal(sigaddset(mask, signal), signal); }

}  // namespace edm
