#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "FWCore/Scheduler/src/Runtime.h"
#include "FWCore/Scheduler/src/Task.h"

namespace septum::internal {

  /// Turns what the source gives into groups of events, and announcements of runs and lumis. One worker at a time.
  class SourceReader {
  public:
    SourceReader(Runtime& runtime, ProductStore& standInLumi);

    bool givesRanges() const { return ranges_ != nullptr; }
    bool isFinished() const { return isFinished_; }

    /// Reads up to `task.eventsToRead` into its group. It stops early where something must happen before it can go on.
    void read(Task& task, SpareEvents& spare);

    // For any thread.
    /// The ordinal of the event that the source is busy with, or 0.
    std::uint64_t ordinalBeingRead() const { return isReading_.load(std::memory_order_relaxed) ? eventsRead() + 1 : 0; }
    std::uint64_t eventsRead() const { return events_.load(std::memory_order_relaxed); }

  private:
    using Item = edm::InputSource::ItemType;

    void readSingly(Task& task, SpareEvents& spare, std::size_t most);
    /// The source stands at the first one's event.
    template <bool isWatched>
    void fillStores(Task& task);
    [[gnu::noinline]] void readWatched(edm::Event& event);
    void readRange(Task& task, std::size_t most);
    /// False at the end, or if reading must pause first.
    bool reachEvent(Task& task);
    bool isInSameLumi() const { return next_.run() == run_ && next_.luminosityBlock() == lumi_; }
    bool crossBoundary(Task& task, Item item);
    void beginLumi(Task& task);
    void endLumi(Task& task);
    void endRun(Task& task);
    void announce(Task& task, Announcement::Kind kind, edm::EventID const& id, edm::Timestamp time) const;
    void finish(Task& task);

    Runtime& runtime_;
    LumiPlan const& plan_;
    Module const& module_;
    edm::InputSource& source_;
    RangeSource* const ranges_;
    ProductStore& standInLumi_;
    std::vector<OrderedOutput*> outputs_;
    PhaseContext phaseContext_{Phase::Event};

    /// What the source has last given.
    edm::EventAuxiliary next_;
    /// That item is still to be dealt with.
    bool isItemWaiting_ = false;
    bool isInRun_ = false, isInLumi_ = false, isFinished_ = false;
    /// Whether the conditions have just been brought to the waiting item, and whether they hold for the whole run.
    bool hasNewConditions_ = false, conditionsHoldForRun_ = false;
    edm::RunNumber_t run_ = 0;
    edm::LuminosityBlockNumber_t lumi_ = 0;
    edm::Timestamp lumiBeginTime_, lastTime_;
    long long lumis_ = 0;
    std::uint64_t const maxEvents_;
    /// It stops the job only once the events before it have had their turn.
    std::exception_ptr failure_;

    std::atomic<std::uint64_t> events_ = 0;
    std::atomic<bool> isReading_ = false;
  };

}  // namespace septum::internal
