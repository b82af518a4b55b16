#include "FWCore/Application/bin/SignalHandlers.h"

#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <string_view>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Scheduler/interface/SignalStack.h"
#include "FWCore/Utilities/interface/CallContext.h"

// Signal handlers may not allocate or lock, so all text goes straight to the descriptor.
namespace septum::internal {

  namespace {
    std::atomic<std::atomic<bool>*> stopFlag = nullptr;
    std::atomic<int> receivedSignal = 0;
    std::atomic<bool> hasCrashed = false;

    void print(std::string_view text) {
      [[maybe_unused]] auto const written = write(STDERR_FILENO, text.data(), text.size());
    }

    void print(unsigned long long number) {
      std::array<char, 24> digits{};
      print(std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr));
    }

    template <class... Parts>
    void printAll(Parts const&... parts) {
      (print(parts), ...);
    }

    void handle(int signal, void (*handler)(int), int flags) {
      struct sigaction action{};
      action.sa_handler = handler;
      action.sa_flags = flags;
      sigaction(signal, &action, nullptr);
    }

    void onStop(int signal) {
      receivedSignal = signal;
      *stopFlag = true;
      print("\nStopping once the events in flight are done. Send the signal again to stop at once.\n");
    }

    void dieOf(int signal) {
      handle(signal, SIG_DFL, 0);
      sigset_t blocked;
      sigemptyset(&blocked);
      sigaddset(&blocked, signal);
      pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
      raise(signal);
    }

    /// Reading a file is not safe in a handler. But the rest of the report is out, and the job is lost anyway.
    void tryToNameEvent(EventIdentity const& event, int signal) {
      static int cause = 0;
      constexpr unsigned secondsToRead = 10;
      cause = signal;
      handle(SIGALRM, [](int) { dieOf(cause); }, 0);
      alarm(secondsToRead);
      try {
        printAll("That was event: ", event.whole().event(), "\n");
      } catch (...) {
        print("The event's number cannot be read.\n");
      }
    }

    void reportCrash(int signal) {
      printAll("\nThe job has crashed with signal ", static_cast<unsigned>(signal));
      CallContext const* const call = currentCall && currentCall->module ? currentCall : nullptr;
      EventIdentity const* const subject = call ? call->phaseContext->subject : nullptr;
      bool const lacksNumber = subject && !subject->hasNumber();
      if (call)
        printAll(" in ", call->module->moduleName(), "/'", call->module->moduleLabel(), "', during ",
                 nameOf(call->phaseContext->phase));
      if (subject)
        printAll(" run: ", subject->run(), " lumi: ", subject->luminosityBlock());
      if (subject && !lacksNumber)
        printAll(" event: ", subject->whole().event());
      if (char const* const file = fileBeingOpened())
        printAll(", while opening the input file '", file, "', which may be damaged");
      print(".\nStack trace (c++filt makes it readable):\n");
      std::array<void*, 64> frames{};
      backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
      if (lacksNumber)
        tryToNameEvent(*subject, signal);
    }

    void onCrash(int signal) {
      // A faulty module tends to crash on all threads at once. The later ones must not end the process mid-report.
      constexpr unsigned secondsForReport = 30;
      if (hasCrashed.exchange(true))
        sleep(secondsForReport);
      else
        reportCrash(signal);
      handle(signal, SIG_DFL, 0);
      raise(signal);
    }
  }  // namespace

  void stopOnSignals(std::atomic<bool>& stopRequested) {
    stopFlag = &stopRequested;
    static constexpr std::array signals{SIGINT, SIGTERM, SIGUSR2};
    for (int const signal : signals)
      handle(signal, onStop, SA_RESTART | SA_RESETHAND);
    // A module's child, such as one of Python's multiprocessing, has no job to stop, and so would never end.
    pthread_atfork(nullptr, nullptr, [] {
      for (int const signal : signals)
        handle(signal, SIG_DFL, 0);
    });
  }

  int stopSignal() { return receivedSignal; }

  void reportCrashes() {
    // The first call loads the unwinder, which a handler must not do.
    void* frame = nullptr;
    backtrace(&frame, 1);
    provideSignalStack();
    for (int const signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
      handle(signal, onCrash, SA_ONSTACK);
  }

}  // namespace septum::internal
