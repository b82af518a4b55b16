#include "FWCore/Scheduler/src/SignalHandlers.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <memory>
#include <string_view>

#include "FWCore/Utilities/src/CallContext.h"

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

    void reportCrash(int signal) {
      printAll("\nThe job has crashed with signal ", static_cast<unsigned>(signal));
      if (CallContext const* const call = currentCall; call && call->module) {
        edm::EventID const& id = call->occasion->id;
        printAll(" in ", call->module->moduleName(), "/'", call->module->moduleLabel(), "', during ");
        printAll(nameOf(call->occasion->phase), " run: ", id.run(), " lumi: ", id.luminosityBlock(),
                 " event: ", id.event());
      }
      print(".\nStack trace (c++filt makes it readable):\n");
      std::array<void*, 64> frames{};
      backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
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

    class SignalStack {
    public:
      SignalStack() {
        stack_t const stack{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = size};
        sigaltstack(&stack, &previous_);
      }
      ~SignalStack() { sigaltstack(&previous_, nullptr); }

    private:
      static constexpr std::size_t size = std::size_t{128} * 1024;
      std::unique_ptr<char[]> memory_{new char[size]};
      stack_t previous_{};
    };
  }  // namespace

  void stopOnSignals(std::atomic<bool>& stopRequested) {
    stopFlag = &stopRequested;
    for (int const signal : {SIGINT, SIGTERM, SIGUSR2})
      handle(signal, onStop, SA_RESTART | SA_RESETHAND);
  }

  int stopSignal() { return receivedSignal; }

  void reportCrashes() {
    // The first call loads the unwinder, which a handler must not do.
    void* frame = nullptr;
    backtrace(&frame, 1);
    prepareThreadForCrashes();
    for (int const signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
      handle(signal, onCrash, SA_ONSTACK);
  }

  void prepareThreadForCrashes() { thread_local SignalStack const stack; }

}  // namespace septum::internal
