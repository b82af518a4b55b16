#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace septum::internal {

  class Slot;

  /// The job's TBB workers. The main thread is not one of them: it stays free to watch over them.
  class ThreadPool {
  public:
    ThreadPool(unsigned threads, std::size_t stackBytes);
    ~ThreadPool();

    /// Runs `action` on the calling thread. Parallel work within it uses the job's threads.
    void execute(std::function<void()> const& action);
    /// Hands over a slot that the caller owns. Any thread may call this.
    void submit(Slot& slot);
    bool hasSlotsWaiting() const { return queued_.load(std::memory_order_relaxed) > 0; }
    /// Returns once no thread is still on its way out of a slot or of `submit`.
    void quiesce() const;

  private:
    struct Arena;
    std::unique_ptr<Arena> arena_;
    std::atomic<int> queued_ = 0, visitors_ = 0;
  };

}  // namespace septum::internal
