#pragma once

#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"

// The event method of each kind of module: for one object that all streams share, and for one with a call at a time.
namespace septum::internal {

  class SharedProducerRole : public edm::ProducerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDProducer";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        static_cast<SharedProducerRole&>(module).produce(event.streamID(), event, setup);
        return true;
      };
    }

  private:
    virtual void produce(edm::StreamID, edm::Event&, edm::EventSetup const&) const = 0;
  };

  class SharedFilterRole : public edm::ProducerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDFilter";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        return static_cast<SharedFilterRole&>(module).filter(event.streamID(), event, setup);
      };
    }

  private:
    virtual bool filter(edm::StreamID, edm::Event&, edm::EventSetup const&) const = 0;
  };

  class SharedAnalyzerRole : public edm::EDConsumerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDAnalyzer";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        static_cast<SharedAnalyzerRole&>(module).analyze(event.streamID(), event, setup);
        return true;
      };
    }

  private:
    virtual void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const = 0;
  };

  class ExclusiveProducerRole : public edm::ProducerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDProducer";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        static_cast<ExclusiveProducerRole&>(module).produce(event, setup);
        return true;
      };
    }

  private:
    virtual void produce(edm::Event&, edm::EventSetup const&) = 0;
  };

  class ExclusiveFilterRole : public edm::ProducerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDFilter";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        return static_cast<ExclusiveFilterRole&>(module).filter(event, setup);
      };
    }

  private:
    virtual bool filter(edm::Event&, edm::EventSetup const&) = 0;
  };

  class ExclusiveAnalyzerRole : public edm::EDConsumerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.kind = "EDAnalyzer";
      type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
        static_cast<ExclusiveAnalyzerRole&>(module).analyze(event, setup);
        return true;
      };
    }

  private:
    virtual void analyze(edm::Event const&, edm::EventSetup const&) = 0;
  };

}  // namespace septum::internal
