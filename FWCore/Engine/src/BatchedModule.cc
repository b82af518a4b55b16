#include "FWCore/Engine/interface/BatchedModule.h"

#include <cmath>

#include "FWCore/ParameterSet/interface/Rule.h"

namespace septum {

  namespace {
    constexpr char const *sizeParameter = "batchSize", *deadlineParameter = "batchDeadlineMs";
    constexpr double usualDeadlineMs = 5, longestDeadlineMs = 3600e3;
  }  // namespace

  BatchedModule::BatchedModule(edm::ParameterSet const& parameters) {
    constexpr unsigned largest = internal::BatchSettings::largestSize;
    auto const size = parameters.getUntrackedParameter<unsigned>(sizeParameter, 0);
    auto const deadline = parameters.getUntrackedParameter<double>(deadlineParameter, usualDeadlineMs);
    if (parameters.exists(sizeParameter) && (size < 1 || size > largest))
      throw edm::Exception(edm::errors::Configuration)
          << sizeParameter << " is " << size << ", but must be from 1 (no batches) to " << largest << '.';
    if (std::isnan(deadline) || deadline < 0 || deadline > longestDeadlineMs)
      throw edm::Exception(edm::errors::Configuration)
          << deadlineParameter << " is " << deadline << ", but must be from 0 to an hour.";
    batchSettings = {size, deadline * 1e-3};
  }

  void BatchedModule::describeBatchParameters(edm::ParameterSetDescription& description) {
    if (internal::DescriptionAccess::of(description).unknown)
      return;
    auto const rules = internal::namedRules(description);
    if (!findRule(rules, sizeParameter))
      description.addOptionalUntracked<unsigned>(sizeParameter)
          ->setComment("The most events in a call. By default it follows their size and time.");
    if (!findRule(rules, deadlineParameter))
      description.addUntracked<double>(deadlineParameter, usualDeadlineMs)
          ->setComment("For how long an event waits for its batch to fill.");
  }

}  // namespace septum
