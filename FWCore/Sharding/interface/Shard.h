#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Scheduler/interface/JobObserver.h"

namespace septum::internal {

  /// As `loadConfiguration`, for the part of the job that `shard` names: "I/N" or "auto".
  edm::ParameterSet loadShard(std::string const& shard,
                              std::vector<std::string> const& argv,
                              std::optional<std::string> const& text);
  /// The name that a file of that shard gets.
  std::string nameForShard(std::string const& shard, std::string const& fileName);
  /// Once that job has ended well, marks its outputs as the shard's.
  void finishShard(bool isComplete);

  /// Gives a job that `loadShard` has loaded a source with only its part of the events. It leaves other jobs alone.
  class Shard : public JobObserver {
  public:
    explicit Shard(edm::ParameterSet const& job);
    ~Shard() override;

    /// Negative unless it is a part of a planned job.
    long long plannedEvents() const;

    /// Whether the job is only to be planned, to learn before any shard runs if they would refuse it.
    bool isTrial() const { return parameters_.exists("trial"); }

    void planned(Schedule const& schedule) override;
    edm::InputSource* wrapSource(Schedule& schedule, Options const& options) override;
    void loopEnds() override;

  private:
    edm::ParameterSet parameters_;
    std::unique_ptr<edm::InputSource> source_;
  };

}  // namespace septum::internal
