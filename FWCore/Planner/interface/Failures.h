#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <string>
#include <vector>

#include "FWCore/Utilities/interface/CallContext.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  /// Whatever was thrown, as a cms::Exception of its own with `context` added, innermost first.
  std::exception_ptr withContext(std::exception_ptr const& thrown, std::vector<std::string> const& context = {});

  /// For what `withContext` returns.
  cms::Exception const& asException(std::exception_ptr const& converted);

  /// "Type/'label'"
  std::string describe(edm::ModuleDescription const& module);
  /// "Event run: 1 lumi: 1 event: 7 stream: 0", "global begin run run: 1", "endJob", ...
  std::string describe(PhaseContext const& phaseContext);

  /// Keeps a job's first failure, and logs the later ones. Thread-safe.
  class Failures {
  public:
    void record(std::exception_ptr const& thrown, std::vector<std::string> const& context = {});
    bool any() const { return any_.load(std::memory_order_acquire); }
    void rethrowFirst() const;

    /// Runs `action`, and records what it throws.
    template <class Action>
    void attempt(char const* context, Action&& action) {
      try {
        action();
      } catch (...) {
        record(std::current_exception(), {context});
      }
    }

  private:
    std::atomic<bool> any_ = false;
    std::mutex mutex_;
    std::exception_ptr first_;
  };

}  // namespace septum::internal
