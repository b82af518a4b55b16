#pragma once

#include <atomic>
#include <vector>

#include "FWCore/Scheduler/src/ThreadPool.h"

namespace septum::internal {

  /// Which thread owns a worker, and what other threads have posted to it. The two are one atomic word, so that nothing
  /// can be posted between an owner's last look and its leaving. A topic is in it at most once.
  class Inbox {
  public:
    Inbox(std::size_t topics, ThreadPool& pool, Runnable& worker) : next_(topics), pool_(pool), worker_(worker) {}

    /// If the worker has no owner, it goes to the pool.
    void post(unsigned topic) {
      unsigned head = head_.load(std::memory_order_relaxed);
      do {
        next_[topic] = head == unowned ? empty : head;
      } while (!head_.compare_exchange_weak(head, topic, std::memory_order_acq_rel, std::memory_order_relaxed));
      if (head == unowned)
        pool_.submit(worker_);
    }

    /// Gives up the worker, unless something has been posted.
    [[nodiscard]] bool leave() {
      unsigned expected = empty;
      return head_.compare_exchange_strong(expected, unowned, std::memory_order_acq_rel);
    }

    template <class Receive>
    void collect(Receive&& receive) {
      if (head_.load(std::memory_order_relaxed) == empty)
        return;
      for (unsigned topic = head_.exchange(empty, std::memory_order_acq_rel); topic != empty; topic = next_[topic])
        receive(topic);
    }

  private:
    static constexpr unsigned empty = ~0U, unowned = ~0U - 1;

    std::atomic<unsigned> head_ = unowned;
    std::vector<unsigned> next_;
    ThreadPool& pool_;
    Runnable& worker_;
  };

  /// Something of a worker that is parked until it is woken.
  struct Waiter {
    void wake() const { inbox->post(topic); }
    bool operator==(Waiter const&) const = default;

    Inbox* inbox;
    unsigned topic;
  };

}  // namespace septum::internal
