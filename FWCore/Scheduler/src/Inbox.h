#pragma once

#include <atomic>
#include <vector>

namespace septum::internal {

  /// Which thread owns a slot, and what other threads have posted to it. The two are one atomic word, so that nothing
  /// can be posted between an owner's last look and its leaving. A node is in it at most once.
  class Inbox {
  public:
    explicit Inbox(std::size_t nodeCount) : next_(nodeCount) {}

    /// Says whether the slot had no owner. If so, the caller now owns it.
    [[nodiscard]] bool post(unsigned node) {
      unsigned head = head_.load(std::memory_order_relaxed);
      do {
        next_[node] = head == unowned ? empty : head;
      } while (!head_.compare_exchange_weak(head, node, std::memory_order_acq_rel, std::memory_order_relaxed));
      return head == unowned;
    }

    /// Gives up the slot, unless something has been posted.
    [[nodiscard]] bool leave() {
      unsigned expected = empty;
      return head_.compare_exchange_strong(expected, unowned, std::memory_order_acq_rel);
    }

    bool hasMail() const { return head_.load(std::memory_order_relaxed) != empty; }

    template <class Receive>
    void collect(Receive&& receive) {
      for (unsigned node = head_.exchange(empty, std::memory_order_acq_rel); node != empty; node = next_[node])
        receive(node);
    }

  private:
    static constexpr unsigned empty = ~0U, unowned = ~0U - 1;

    std::atomic<unsigned> head_ = unowned;
    std::vector<unsigned> next_;
  };

}  // namespace septum::internal
