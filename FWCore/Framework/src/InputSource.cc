#include "FWCore/Framework/interface/InputSource.h"

namespace edm {

  ProducerSourceBase::ProducerSourceBase(ParameterSet const& parameters, InputSourceDescription const&, bool realData)
      : counting_(parameters), id_(counting_.first), time_(counting_.firstTime), realData_(realData) {}

  void ProducerSourceBase::beginNextLumi() {
    if (counted_ > 0) {
      time_ += counting_.timeStep;
      id_ = counted_ % counting_.eventsInRun == 0 ? EventID(id_.run() + 1, counting_.first.luminosityBlock(), 1)
                                                  : EventID(id_.run(), id_.luminosityBlock() + 1, id_.event() + 1);
    }
    leftInLumi_ = counting_.leftInLumi(counted_);
    counted_ += leftInLumi_;
  }

  bool ProducerSourceBase::nextEvent(EventAuxiliary& identity) {
    if (--leftInLumi_ == 0) [[unlikely]] {
      beginNextLumi();
    } else {
      time_ += counting_.timeStep;
      id_ = EventID(id_.run(), id_.luminosityBlock(), id_.event() + 1);
    }
    auto type = EventAuxiliary::Undefined;
    if (!setRunAndEventInfo(id_, time_, type))
      return false;
    identity = EventAuxiliary(id_, Timestamp(time_), realData_, type);
    return true;
  }

}  // namespace edm
