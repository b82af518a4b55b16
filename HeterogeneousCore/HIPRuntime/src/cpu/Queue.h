#pragma once

// Work that runs in order. A thread that waits for it runs it, which is much quicker than waking another; what nobody
// waits for is run by background threads. In the checking mode those leave it alone until it is released.

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"

namespace septum::internal {
  class Queue;

  /// The moment at which a queue has finished its first `count` operations.
  struct Milestone {
    Queue* queue = nullptr;
    std::uint64_t count = 0;

    bool reached() const;
    void wait() const;
    /// For work whose end is awaited without a wait: lets a background thread run it, at once.
    void hurry() const;
  };

  class Operation {
  public:
    virtual ~Operation() = default;
    virtual void run() noexcept = 0;

    /// Only of operations that were queued earlier, so there is no cycle.
    std::vector<Milestone> prerequisites;
  };

  template <class Function>
  std::unique_ptr<Operation> makeOperation(Function function) {
    struct Call final : Operation {
      explicit Call(Function&& function) : function(std::move(function)) {}
      void run() noexcept override { function(); }
      Function function;
    };
    return std::make_unique<Call>(std::move(function));
  }

  /// Never destroyed, since milestones and background threads refer to it.
  class Queue {
  public:
    Milestone push(std::unique_ptr<Operation> operation);
    Milestone end() { return {this, pushed_.load(std::memory_order_acquire)}; }
    bool hasFinished(std::uint64_t count) const { return finished_.load(std::memory_order_acquire) >= count; }
    void finish(std::uint64_t count);
    void release(std::uint64_t count);
    /// In the checking mode: greater for the queue that was given work later.
    std::uint64_t lastTicket() const { return lastTicket_; }

    /// For background threads: runs operations until none is left or another thread is running one.
    void drain();

  private:
    bool hasWorkForBackground() const { return !running_ && finished_.load(std::memory_order_relaxed) < released_; }
    void runFirst(std::unique_lock<std::mutex>& lock);
    void offerToBackground(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable progress_;
    std::deque<std::unique_ptr<Operation>> operations_;
    std::atomic<std::uint64_t> pushed_ = 0;
    std::atomic<std::uint64_t> finished_ = 0;
    std::atomic<std::uint64_t> lastTicket_ = 0;
    std::uint64_t released_ = 0;
    bool running_ = false;
    bool offered_ = false;
  };

  bool hasFaulted();

  inline bool Milestone::reached() const { return queue == nullptr || queue->hasFinished(count); }

  inline void Milestone::wait() const {
    if (!reached()) {
      queue->finish(count);
    }
  }
}  // namespace septum::internal
