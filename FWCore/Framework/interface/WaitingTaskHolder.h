#pragma once

#include <exception>
#include <utility>

#include "FWCore/Framework/interface/detail/Completion.h"

namespace edm {

  /// Holds back a module's event method until every copy is done or destroyed. Any thread may use a copy.
  class WaitingTaskHolder {
  public:
    WaitingTaskHolder() = default;
    explicit WaitingTaskHolder(septum::internal::Completion& completion) : completion_(&completion) {
      completion.hold();
    }
    WaitingTaskHolder(WaitingTaskHolder const& other) : completion_(other.completion_) {
      if (completion_)
        completion_->hold();
    }
    WaitingTaskHolder(WaitingTaskHolder&& other) noexcept : completion_(std::exchange(other.completion_, nullptr)) {}
    WaitingTaskHolder& operator=(WaitingTaskHolder other) noexcept {
      std::swap(completion_, other.completion_);
      return *this;
    }
    ~WaitingTaskHolder() { doneWaiting(nullptr); }

    /// An exception fails the module, and its event method is not called.
    void doneWaiting(std::exception_ptr failure) noexcept {
      presetTaskAsFailed(std::move(failure));
      if (auto* const completion = std::exchange(completion_, nullptr))
        completion->release();
    }
    void presetTaskAsFailed(std::exception_ptr failure) noexcept {
      if (completion_ && failure)
        completion_->fail(std::move(failure));
    }
    bool hasTask() const noexcept { return completion_ != nullptr; }
    bool taskHasFailed() const noexcept { return completion_ && completion_->hasFailed(); }

  private:
    septum::internal::Completion* completion_ = nullptr;
  };

  using WaitingTaskWithArenaHolder = WaitingTaskHolder;

}  // namespace edm
