#include "FWCore/Framework/interface/detail/EventCounting.h"

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace {
  constexpr unsigned long long defaultTimeStep = 5'000'000;

  /// Configurations give these as uint32 or as uint64.
  unsigned long long numberOf(edm::ParameterSet const& parameters, char const* name, unsigned long long fallback) {
    if (parameters.existsAs<unsigned int>(name, false))
      return parameters.getUntrackedParameter<unsigned int>(name);
    return parameters.getUntrackedParameter<unsigned long long>(name, fallback);
  }

  std::uint64_t limitOf(edm::ParameterSet const& parameters, char const* name) {
    auto const limit = parameters.getUntrackedParameter<unsigned int>(name, 0);
    return limit == 0 ? septum::internal::EventCounting::noLimit : limit;
  }
}  // namespace

septum::internal::EventCounting::EventCounting(edm::ParameterSet const& parameters)
    : first(parameters.getUntrackedParameter<unsigned int>("firstRun", 1),
            parameters.getUntrackedParameter<unsigned int>("firstLuminosityBlock", 1),
            numberOf(parameters, "firstEvent", 1)),
      firstTime(numberOf(parameters, "firstTime", 1)),
      timeStep(numberOf(parameters, "timeBetweenEvents", defaultTimeStep)),
      eventsInRun(limitOf(parameters, "numberEventsInRun")),
      eventsInLumi(std::min(eventsInRun, limitOf(parameters, "numberEventsInLuminosityBlock"))) {
  if (first.run() == 0 || first.luminosityBlock() == 0 || first.event() == 0)
    throw edm::Exception(edm::errors::Configuration,
                         "firstRun, firstLuminosityBlock and firstEvent must be at least 1.");
}

void edm::ProducerSourceBase::fillDescription(ParameterSetDescription& description) {
  auto const addNumber = [&](char const* name, unsigned long long fallback) {
    description.addNode(ParameterDescription<unsigned long long>(name, fallback, false) xor
                        ParameterDescription<unsigned int>(name, false));
  };
  description.addUntracked<unsigned int>("firstRun", 1);
  description.addUntracked<unsigned int>("firstLuminosityBlock", 1);
  addNumber("firstEvent", 1);
  description.addOptionalUntracked<unsigned int>("numberEventsInRun");
  description.addOptionalUntracked<unsigned int>("numberEventsInLuminosityBlock");
  addNumber("firstTime", 1);
  addNumber("timeBetweenEvents", defaultTimeStep);
}
