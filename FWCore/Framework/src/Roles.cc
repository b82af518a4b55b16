#include "FWCore/Framework/interface/detail/Roles.h"

edm::EDConsumerBase::~EDConsumerBase() noexcept(false) = default;

namespace septum::internal {

  using edm::EDConsumerBase, edm::Event, edm::EventSetup;

  bool SharedProducerRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    static_cast<SharedProducerRole&>(module).produce(event.streamID(), event, setup);
    return true;
  }

  bool SharedFilterRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    return static_cast<SharedFilterRole&>(module).filter(event.streamID(), event, setup);
  }

  bool SharedAnalyzerRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    static_cast<SharedAnalyzerRole&>(module).analyze(event.streamID(), event, setup);
    return true;
  }

  bool ExclusiveProducerRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    static_cast<ExclusiveProducerRole&>(module).produce(event, setup);
    return true;
  }

  bool ExclusiveFilterRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    return static_cast<ExclusiveFilterRole&>(module).filter(event, setup);
  }

  bool ExclusiveAnalyzerRole::septumProcess(EDConsumerBase& module, Event& event, EventSetup const& setup) {
    static_cast<ExclusiveAnalyzerRole&>(module).analyze(event, setup);
    return true;
  }

}  // namespace septum::internal
