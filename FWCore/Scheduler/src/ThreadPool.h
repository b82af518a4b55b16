#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

#include "FWCore/Engine/interface/JobThreads.h"

namespace septum::internal {

  /// The job's TBB threads. The main thread is not one of them: it stays free to keep time.
  class ThreadPool final : public JobThreads {
  public:
    ThreadPool(unsigned threads, std::size_t stackBytes);
    ~ThreadPool();

    static unsigned cores();

    /// Runs `action` on the calling thread. Parallel work within it uses the job's threads.
    void execute(std::function<void()> const& action);
    void submit(Runnable& work) override;
    /// Does without so many of its threads from now on, but keeps one. They leave as their work ends. Not thread-safe.
    void spare(unsigned cores);
    bool hasIdleThreads() const { return unfinished_.load(std::memory_order_relaxed) < usable(); }
    /// Whether something that was submitted can start only if a thread is given up.
    bool isCrowded() const { return unfinished_.load(std::memory_order_relaxed) > usable(); }
    /// Returns once no thread is still on its way out of its work, or of `submit`.
    void quiesce() const;

  private:
    struct Arena;

    unsigned usable() const { return usable_.load(std::memory_order_relaxed); }

    std::unique_ptr<Arena> arena_;
    unsigned const threads_;
    std::atomic<unsigned> usable_ = threads_, unfinished_ = 0, submitting_ = 0;
  };

}  // namespace septum::internal
