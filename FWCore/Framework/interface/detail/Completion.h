#pragma once

#include <atomic>
#include <exception>
#include <utility>

namespace septum::internal {

  /// Counts the holders of one call's outside work, and keeps the first failure. It is reused for the next event.
  class Completion {
  public:
    void hold() noexcept { holders_.fetch_add(1, std::memory_order_relaxed); }
    /// Says whether this was the last holder, in place of calling `completed`.
    bool releaseQuietly() noexcept { return holders_.fetch_sub(1, std::memory_order_acq_rel) == 1; }
    void release() noexcept {
      if (releaseQuietly())
        completed();
    }

    void fail(std::exception_ptr failure) noexcept {
      if (!failed_.exchange(true, std::memory_order_relaxed))
        failure_ = std::move(failure);
    }
    bool hasFailed() const noexcept { return failed_.load(std::memory_order_relaxed); }
    /// Only once there are no holders.
    std::exception_ptr takeFailure() noexcept {
      failed_.store(false, std::memory_order_relaxed);
      return std::exchange(failure_, nullptr);
    }

  protected:
    ~Completion() = default;

  private:
    virtual void completed() noexcept = 0;

    std::atomic<unsigned> holders_ = 0;
    std::atomic<bool> failed_ = false;
    std::exception_ptr failure_;
  };

}  // namespace septum::internal
