#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <vector>

namespace septum::internal {

  /// The calling thread's copies, by the id of their `ThreadCopies`.
  struct CopiesOfThread {
    double* const* byId;
    std::size_t size;
  };
  extern __thread CopiesOfThread copiesOfThread __attribute__((tls_model("initial-exec")));

  /// An array of sums, of which each thread that adds to it gets its own copy.
  class ThreadCopies {
  public:
    explicit ThreadCopies(std::size_t numbers);

    double* mine() {
      if (id_ < copiesOfThread.size && copiesOfThread.byId[id_]) [[likely]]
        return copiesOfThread.byId[id_];
      return makeMine();
    }

    /// Adds all copies to `total`, unless that is null, and clears them. Nobody may be adding meanwhile.
    void moveTo(double* total);

  private:
    struct Free {
      void operator()(double* copy) const { std::free(copy); }
    };

    [[gnu::cold]] double* makeMine();

    /// Never reused, so that threads need not forget it.
    std::size_t const id_;
    std::size_t const numbers_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<double[], Free>> copies_;
  };

}  // namespace septum::internal
