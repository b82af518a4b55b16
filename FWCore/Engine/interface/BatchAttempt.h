#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace septum::internal {

  /// The launch of a batch that will be repeated in halves if it throws. What adds to a running total holds its
  /// additions back meanwhile, so that no event counts twice.
  class BatchAttempt {
  public:
    /// Makes it the thread's current one, for a scope.
    BatchAttempt();
    BatchAttempt(BatchAttempt const&) = delete;
    BatchAttempt& operator=(BatchAttempt const&) = delete;
    ~BatchAttempt();

    /// Keeps `held` for `find`. When the launch has returned or thrown, `settle` is told whether its additions count.
    void holdBack(void const* total, void* held, std::function<void(bool counts)> settle);
    /// Null if nothing is held back from this total yet.
    void* find(void const* total) const;

    /// For a launch that will not throw any more, and has more to add after it has returned. The caller must settle.
    std::function<void(bool counts)> handOver();
    /// Settles the latest first.
    void end(bool isRepeated, std::string const& moduleLabel);
    /// The labels of the modules that have had a launch repeated since the last call.
    static std::set<std::string> takeRepeatedModules();

  private:
    struct Addition {
      void const* total;
      void* held;
      std::function<void(bool)> settle;
    };

    std::vector<Addition> additions_;
  };

  /// Always null in a job that stops at its first exception.
  extern __thread BatchAttempt* currentBatchAttempt __attribute__((tls_model("initial-exec")));

}  // namespace septum::internal
