#pragma once

#include <mutex>
#include <vector>

#include "FWCore/Scheduler/interface/LoopView.h"
#include "FWCore/Scheduler/src/Dispatcher.h"
#include "FWCore/Scheduler/src/GroupRunner.h"
#include "FWCore/Scheduler/src/TransitionRunner.h"

namespace septum::internal {

  /// Does the dispatcher's tasks, one at a time. One thread at a time owns it, and so changes it without locks; the
  /// others post to it. When it has to wait, it gives up its thread.
  class alignas(64) Worker final : Runnable {
  public:
    Worker(unsigned index, Runtime& runtime, Dispatcher& dispatcher, KeptEvent& kept);

    /// Null without `keepsTally`.
    Tally const* tally() const { return groups_.events().tally ? &*groups_.events().tally : nullptr; }

    void releaseKept() { groups_.releaseKept(); }

    /// For any thread. How many of its group's events it has started.
    std::size_t eventsInHand() const { return groups_.taken(); }
    /// For any thread. Adds the modules that its task is held up in.
    void findPendingCalls(LoopView::Wanted const& isWanted, std::vector<PendingCall>& found);

  private:
    void run() override;
    void begin();
    /// False if it has to wait.
    bool proceed();
    void launch();
    void forgetSubject();

    Runtime& runtime_;
    Dispatcher& dispatcher_;
    unsigned const index_;
    /// Its topics are the modules' ids, and then that of `self_`.
    Inbox inbox_;
    Waiter const self_;
    /// Whether it waits for a post to `self_`: from the dispatcher, or from a resource.
    bool isParked_ = true;
    bool hasTask_ = false, isWoken_ = true;

    Task task_;
    PhaseContext phaseContext_;
    CallContext context_{nullptr, &phaseContext_};
    /// Keeps what `phaseContext_` points to alive while the watchdog looks at it.
    std::mutex subjectMutex_;
    std::atomic<std::uint64_t> tasksBegun_ = 0;

    SpareEvents spare_;
    GroupRunner groups_;
    TransitionRunner transitions_;
  };

}  // namespace septum::internal
