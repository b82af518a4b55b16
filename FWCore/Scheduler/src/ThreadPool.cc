#include "FWCore/Scheduler/src/ThreadPool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <thread>

#include "FWCore/Scheduler/interface/SignalStack.h"
#include "FWCore/Utilities/interface/Allowance.h"
#include "FWCore/Utilities/interface/SanitizerHints.h"

namespace septum::internal {

  struct ThreadPool::Arena {
    // TBB counts the main thread towards its limit.
    Arena(unsigned threads, std::size_t stackBytes)
        : parallelism(tbb::global_control::max_allowed_parallelism, threads + 1),
          stack(tbb::global_control::thread_stack_size, stackBytes),
          arena(static_cast<int>(threads), 0),
          callersArena(static_cast<int>(threads), 1) {}

    tbb::global_control parallelism, stack;
    tbb::task_arena arena;
    /// It keeps a place for the caller. While workers fill the other, TBB would give the caller's action to one of
    /// them.
    tbb::task_arena callersArena;
    /// TBB obeys the lowest of its limits.
    std::unique_ptr<tbb::global_control> lowerParallelism;
  };

  ThreadPool::ThreadPool(unsigned threads, std::size_t stackBytes)
      : arena_(new Arena(threads, stackBytes)), threads_(threads) {}

  ThreadPool::~ThreadPool() = default;

  unsigned ThreadPool::cores() { return Allowance().cores(); }

  void ThreadPool::execute(std::function<void()> const& action) { arena_->callersArena.execute(action); }

  void ThreadPool::submit(Runnable& work) {
    submitting_.fetch_add(1, std::memory_order_relaxed);
    unfinished_.fetch_add(1, std::memory_order_relaxed);
    SEPTUM_TELL_SANITIZER(release, &work);
    // Enqueued and isolated, so that a module which waits for parallel work of its own never picks up another's.
    arena_->arena.enqueue([this, &work] {
      SEPTUM_TELL_SANITIZER(acquire, &work);
      provideSignalStack();
      currentJobThreads = this;
      tbb::this_task_arena::isolate([&] { work.run(); });
      unfinished_.fetch_sub(1, std::memory_order_release);
    });
    submitting_.fetch_sub(1, std::memory_order_release);
  }

  void ThreadPool::spare(unsigned cores) {
    unsigned const left = threads_ - std::min(cores, threads_ - 1);
    if (usable_.exchange(left, std::memory_order_relaxed) == left)
      return;
    arena_->lowerParallelism = left == threads_ ? nullptr
                                                : std::make_unique<tbb::global_control>(
                                                      tbb::global_control::max_allowed_parallelism, left + 1);
  }

  void ThreadPool::quiesce() const {
    while (unfinished_.load(std::memory_order_acquire) > 0 || submitting_.load(std::memory_order_acquire) > 0)
      std::this_thread::yield();
  }

}  // namespace septum::internal
