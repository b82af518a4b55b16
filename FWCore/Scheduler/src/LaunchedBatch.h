#pragma once

#include <memory>
#include <vector>

#include "FWCore/Framework/interface/detail/Completion.h"
#include "FWCore/Scheduler/src/BatchQueue.h"
#include "FWCore/Scheduler/src/Runtime.h"

namespace septum::internal {

  class Dispatcher;

  /// The groups of one batch, from when they leave their queue until the module's holder is done.
  class LaunchedBatch final : private Completion, private StoreLender {
  public:
    LaunchedBatch(Runtime& runtime, Dispatcher& dispatcher, BatchQueue& from, std::vector<Group> members);

    void launch(CallContext& context, PhaseContext& phaseContext, SpareEvents& spare);
    /// After that. True if the holder is done already; if not, the batch goes back to the dispatcher when it is.
    bool letGo();
    /// Does both on a thread that is no worker, and has the batch go back to the dispatcher.
    void launchElsewhere(edm::StreamID stream);

    /// What stands for all its events in messages. Only once it has been launched.
    EventIdentity const& subject() const { return subject_; }
    /// For any thread.
    bool isAwaitingWork() const { return isAwaitingWork_.load(std::memory_order_acquire); }

    // Once the holder is done.
    /// Whether the launch threw something that the job goes on after, so that each half is to be tried by itself.
    bool isToBeHalved() const { return isToBeHalved_; }
    std::vector<Group> takeFirstHalf();
    /// Tells each group that it has been through this batch.
    void markArrivals();

    BatchQueue& queue;
    std::vector<Group> groups;
    BatchQueue::Usage usage = {};
    /// Counts the job's batches.
    std::uint64_t serial = 0;

  private:
    void describeParts();
    void call();
    ProductStore& lend(std::size_t part, unsigned position, bool isBrief) override;
    void bind(InFlightEvent& event, std::size_t part, unsigned position);
    void unbind(InFlightEvent& event) const;
    void completed() noexcept override;
    void finish();

    Runtime& runtime_;
    Dispatcher& dispatcher_;
    std::shared_ptr<BatchResult> result_ = std::make_shared<BatchResult>();
    std::vector<BatchPart> parts_;
    std::vector<ProductStore*> stores_;
    edm::EventSetup const setup_;
    EventIdentity subject_;
    unsigned stream_ = 0;
    Clock::time_point launched_;
    bool isToBeHalved_ = false, isElsewhere_ = false;
    std::atomic<bool> isAwaitingWork_ = false;

    /// Only during the launch.
    SpareEvents* spare_ = nullptr;
    InFlightEvent* briefLoan_ = nullptr;
    /// By part and position.
    std::vector<std::vector<InFlightEvent*>> loans_;
  };

}  // namespace septum::internal
