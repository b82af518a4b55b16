#include "FWCore/Framework/interface/InputSource.h"

#include <algorithm>

#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace edm {

  namespace {
    constexpr unsigned long long defaultTimeStep = 5'000'000;

    /// Configurations give these as uint32 or as uint64.
    unsigned long long numberOf(ParameterSet const& parameters, char const* name, unsigned long long fallback) {
      if (parameters.existsAs<unsigned int>(name, false))
        return parameters.getUntrackedParameter<unsigned int>(name);
      return parameters.getUntrackedParameter<unsigned long long>(name, fallback);
    }
  }  // namespace

  ProducerSourceBase::ProducerSourceBase(ParameterSet const& parameters, InputSourceDescription const&, bool realData)
      : id_(parameters.getUntrackedParameter<unsigned int>("firstRun", 1),
            parameters.getUntrackedParameter<unsigned int>("firstLuminosityBlock", 1),
            numberOf(parameters, "firstEvent", 1)),
        time_(numberOf(parameters, "firstTime", 1)),
        timeStep_(numberOf(parameters, "timeBetweenEvents", defaultTimeStep)),
        firstLumi_(id_.luminosityBlock()),
        eventsPerRun_(parameters.getUntrackedParameter<unsigned int>("numberEventsInRun", 0)),
        eventsPerLumi_(parameters.getUntrackedParameter<unsigned int>("numberEventsInLuminosityBlock", 0)),
        realData_(realData) {
    if (id_.run() == 0 || id_.luminosityBlock() == 0 || id_.event() == 0)
      throw Exception(errors::Configuration, "firstRun, firstLuminosityBlock and firstEvent must be at least 1.");
  }

  void ProducerSourceBase::fillDescription(ParameterSetDescription& description) {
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

  void ProducerSourceBase::beginNextLumi() {
    if (eventsInRun_ > 0) {
      bool const isNewRun = eventsInRun_ == eventsPerRun_;
      time_ += timeStep_;
      id_ = isNewRun ? EventID(id_.run() + 1, firstLumi_, 1)
                     : EventID(id_.run(), id_.luminosityBlock() + 1, id_.event() + 1);
      eventsInRun_ = isNewRun ? 0 : eventsInRun_;
    }
    constexpr auto noLimit = ~0ULL;
    leftInLumi_ =
        std::min(eventsPerLumi_ ? eventsPerLumi_ : noLimit, eventsPerRun_ ? eventsPerRun_ - eventsInRun_ : noLimit);
    eventsInRun_ += leftInLumi_;
  }

  bool ProducerSourceBase::nextEvent(EventAuxiliary& identity) {
    if (--leftInLumi_ == 0) [[unlikely]] {
      beginNextLumi();
    } else {
      time_ += timeStep_;
      id_ = EventID(id_.run(), id_.luminosityBlock(), id_.event() + 1);
    }
    auto type = EventAuxiliary::Undefined;
    if (!setRunAndEventInfo(id_, time_, type))
      return false;
    identity = EventAuxiliary(id_, Timestamp(time_), realData_, type);
    return true;
  }

}  // namespace edm
