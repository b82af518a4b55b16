#pragma once

#include <memory>
#include <optional>

#include "FWCore/Scheduler/src/Scopes.h"
#include "FWCore/Scheduler/src/ShardSurvey.h"

namespace septum::internal {

  /// The part of its source that a job processes under `--shard`. The Feed passes over what comes before, unseen by
  /// any module. A survey is a shard that begins after every event.
  class Shard {
  public:
    explicit Shard(Runtime& runtime);

    /// Called before anything is read. Returns how many events the Feed has to pass over.
    long long start();
    /// How many of its own events it may read; a survey's is negative.
    long long maxEvents() const { return maxEvents_; }

    /// Whether the job's run or lumi of this ordinal ends before the shard.
    bool hides(Scope const& scope, std::uint64_t ordinal) const {
      return ordinal <= (scope.isRun() ? begin_.runs : begin_.lumis);
    }
    /// Lets the source alone begin such a run or lumi. Here and below, `events` counts from the shard's begin.
    void beginHidden(Scope& scope, long long events);

    /// The source has ended, or reached a limit. Throws if that is not where the survey found it to.
    void end(long long events) const;
    ProcessedEvents processed(long long events) const;

  private:
    Runtime& runtime_;
    edm::ParameterSet const& parameters_;
    std::optional<ShardSurvey> survey_;
    Cut begin_;
    long long maxEvents_ = 0;
    std::unique_ptr<ProductStore> hiddenRun_, hiddenLumi_;
  };

}  // namespace septum::internal
