#pragma once

#include "FWCore/Framework/interface/Frameworkfwd.h"
#include "FWCore/Framework/interface/View.h"
#include "FWCore/Framework/src/ProductAccess.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace edm {

  /// A run, as one module sees it. The get and put calls are in the base class.
  class Run : public septum::internal::ProductAccess {
  public:
    using ProductAccess::ProductAccess;

    RunID id() const { return RunID(run()); }
    RunNumber_t run() const { return store_->identity.run(); }
    RunIndex index() const { return RunIndex(store_->index); }
    Timestamp const& beginTime() const { return store_->identity.time(); }
    /// The time of the last event; known at the end.
    Timestamp const& endTime() const { return store_->endTime; }
  };

  /// A lumi, as one module sees it.
  class LuminosityBlock : public septum::internal::ProductAccess {
  public:
    using ProductAccess::ProductAccess;

    LuminosityBlockID id() const { return {run(), luminosityBlock()}; }
    RunNumber_t run() const { return store_->identity.run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return store_->identity.luminosityBlock(); }
    LuminosityBlockIndex index() const { return LuminosityBlockIndex(store_->index); }
    Timestamp const& beginTime() const { return store_->identity.time(); }
    Timestamp const& endTime() const { return store_->endTime; }
    Run getRun() const { return {*store_->parent, *ports_, Transition::Event}; }
  };

  /// What helper classes take in place of an Event. It is no alias, because their headers declare it.
  class EventBase : public septum::internal::ProductAccess {
  public:
    EventBase(septum::internal::ProductStore& store, septum::internal::Ports const& ports)
        : ProductAccess(store, ports, Transition::Event) {}

    EventAuxiliary const& eventAuxiliary() const { return store_->identity; }
    EventID const& id() const { return store_->identity.id(); }
    RunNumber_t run() const { return id().run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return id().luminosityBlock(); }
    Timestamp const& time() const { return store_->identity.time(); }
    bool isRealData() const { return store_->identity.isRealData(); }
    EventAuxiliary::ExperimentType experimentType() const { return store_->identity.experimentType(); }
    int bunchCrossing() const { return store_->identity.bunchCrossing(); }
    int orbitNumber() const { return store_->identity.orbitNumber(); }

    TriggerNames const& triggerNames(TriggerResults const& results) const;
    TriggerResultsByName triggerResultsByName(TriggerResults const& results) const;
  };

  /// An event, as one module sees it.
  class Event : public EventBase {
  public:
    using EventBase::EventBase;

    StreamID streamID() const { return StreamID(store_->index); }
    LuminosityBlock getLuminosityBlock() const { return {*store_->parent, *ports_, Transition::Event}; }
    Run getRun() const { return getLuminosityBlock().getRun(); }
  };

}  // namespace edm
