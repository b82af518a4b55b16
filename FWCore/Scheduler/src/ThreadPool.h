#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace septum::internal {

  class Runnable {
  public:
    virtual void run() = 0;

  protected:
    ~Runnable() = default;
  };

  /// The job's TBB threads. The main thread is not one of them: it stays free to keep time.
  class ThreadPool {
  public:
    ThreadPool(unsigned threads, std::size_t stackBytes);
    ~ThreadPool();

    static unsigned cores();

    /// Runs `action` on the calling thread. Parallel work within it uses the job's threads.
    void execute(std::function<void()> const& action);
    /// Any thread may call this.
    void submit(Runnable& work);
    bool hasIdleThreads() const { return unfinished_.load(std::memory_order_relaxed) < threads_; }
    /// Whether something that was submitted can start only if a thread is given up.
    bool isCrowded() const { return unfinished_.load(std::memory_order_relaxed) > threads_; }
    /// Returns once no thread is still on its way out of its work, or of `submit`.
    void quiesce() const;

  private:
    struct Arena;
    std::unique_ptr<Arena> arena_;
    unsigned const threads_;
    std::atomic<unsigned> unfinished_ = 0, submitting_ = 0;
  };

}  // namespace septum::internal
