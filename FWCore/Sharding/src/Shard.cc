#include "FWCore/Sharding/interface/Shard.h"

#include <fstream>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"
#include "FWCore/Sharding/src/DividedProducts.h"
#include "FWCore/Sharding/src/ShardSource.h"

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

  void Shard::planned(Schedule const& schedule) {
    if (!parameters_.exists("joinedOutputs"))
      return;
    std::string const refusal = explainDividedProducts(schedule, parameters_);
    if (isTrial())
      std::ofstream(parameters_.getParameter<std::string>("trial")) << refusal;
    else if (!refusal.empty())
      throw edm::Exception(edm::errors::Configuration) << "The job cannot be split: " << refusal << '.';
  }

  edm::InputSource* Shard::wrapSource(Schedule& schedule, Options const& options) {
    if (parameters_.empty() || isTrial())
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
