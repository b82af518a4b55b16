#ifndef Demo_Reco_Selection_h
#define Demo_Reco_Selection_h

#include "FWCore/Utilities/interface/EDGetToken.h"

namespace edm {
  class ConsumesCollector;
  class Event;
  class EventBase;
  class EventSetup;
  class ParameterSet;
  class ParameterSetDescription;
  class TriggerResults;
  template <typename T>
  class Handle;
  template <typename T>
  class View;
}  // namespace edm

namespace demo {
  class Particle;
}

class Selection {
public:
  Selection(edm::ParameterSet const&, edm::ConsumesCollector&&);
  static void fillPSetDescription(edm::ParameterSetDescription&);
  unsigned count(edm::EventBase const&) const;
  edm::EDGetToken token() const { return token_; }

private:
  edm::EDGetTokenT<edm::View<demo::Particle>> token_;
  unsigned most_;
};

#endif
