#pragma once

#include "FWCore/Framework/interface/Frameworkfwd.h"
#include "FWCore/Framework/interface/View.h"
#include "FWCore/Framework/interface/detail/ProductAccess.h"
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
    LuminosityBlock(septum::internal::ProductStore& lumi, septum::internal::Ports const& ports, Transition transition)
        : ProductAccess(lumi, ports, transition),
          id_(lumi.identity.run(), lumi.identity.luminosityBlock()),
          beginTime_(&lumi.identity.time()) {}

    LuminosityBlockID id() const { return id_; }
    RunNumber_t run() const { return id_.run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return id_.luminosityBlock(); }
    LuminosityBlockIndex index() const { return LuminosityBlockIndex(store_->index); }
    Timestamp const& beginTime() const { return *beginTime_; }
    Timestamp const& endTime() const { return store_->endTime; }
    Run getRun() const { return {*store_->parent, *ports_, Transition::Event}; }

  private:
    friend class Event;

    /// The event has the id and time, since a lumi that nobody watches has no store of its own.
    LuminosityBlock(septum::internal::ProductStore const& event, septum::internal::Ports const& ports)
        : ProductAccess(*event.parent, ports, Transition::Event),
          id_(event.identity.run(), event.identity.luminosityBlock()),
          beginTime_(&event.lumiBeginTime) {}

    LuminosityBlockID id_;
    Timestamp const* beginTime_;
  };

  /// What helper classes take in place of an Event. It is no alias, because their headers declare it.
  class EventBase : public septum::internal::ProductAccess {
  public:
    EventBase(septum::internal::ProductStore& store, septum::internal::Ports const& ports)
        : ProductAccess(store, ports, Transition::Event) {}

    EventAuxiliary const& eventAuxiliary() const { return store_->identity.whole(); }
    EventID const& id() const { return eventAuxiliary().id(); }
    RunNumber_t run() const { return store_->identity.run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return store_->identity.luminosityBlock(); }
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
    using CacheIdentifier_t = unsigned long;

    /// Differs between the events of a job, even those of one id; never 0.
    CacheIdentifier_t cacheIdentifier() const { return store_->ordinal; }
    StreamID streamID() const { return StreamID(store_->index); }
    LuminosityBlock getLuminosityBlock() const { return {*store_, *ports_}; }
    Run getRun() const { return getLuminosityBlock().getRun(); }
  };

}  // namespace edm
