#include "FWCore/Scheduler/interface/SignalStack.h"

#include <csignal>
#include <memory>

namespace septum::internal {

  namespace {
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

  void provideSignalStack() { thread_local SignalStack const stack; }

}  // namespace septum::internal
