#include "FWCore/Sharding/interface/Shard.h"

#include "FWCore/PythonParameterSet/src/LoadConfiguration.h"
#include "FWCore/Sharding/src/ShardSource.h"
#include "FWCore/Utilities/src/JobFiles.h"

namespace septum::internal {

  namespace {
    constexpr char const* pythonModule = "septum._shards.cmsrun";
  }

  edm::ParameterSet loadShard(std::string const& shard,
                              std::vector<std::string> const& argv,
                              std::optional<std::string> const& text) {
    return callPython(pythonModule, "load", {shard, argv, text});
  }

  std::string nameForShard(std::string const& shard, std::string const& fileName) {
    return callPython(pythonModule, "rename", {shard, fileName}).getParameter<std::string>("name");
  }

  void finishShard(bool isComplete) { callPython(pythonModule, "finish", {isComplete, jobFiles().written}); }

  Shard::Shard(edm::ParameterSet const& job) {
    if (job.exists("shard"))
      parameters_ = job.getParameterSet("shard");
  }

  Shard::~Shard() = default;

  long long Shard::plannedEvents() const {
    return parameters_.exists("events") ? parameters_.getParameter<long long>("events") : -1;
  }

  edm::InputSource* Shard::wrapSource(Schedule& schedule, Options const& options) {
    if (parameters_.empty())
      return nullptr;
    if (dynamic_cast<RangeSource*>(&schedule.sourceObject()))
      source_ = std::make_unique<RangeShardSource>(parameters_, schedule, options);
    else
      source_ = std::make_unique<ShardSource>(parameters_, schedule, options);
    return source_.get();
  }

  // While the modules whose products it may hold are still there.
  void Shard::loopEnds() { source_.reset(); }

}  // namespace septum::internal
