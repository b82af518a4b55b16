#pragma once

#include "FWCore/Framework/interface/EDConsumerBase.h"
#include "FWCore/Framework/interface/EventSetup.h"

// The event method of each kind of module. `septumProcess` returns the verdict, which only a filter can make false.
namespace septum::internal {

  class SharedProducerRole : public edm::ProducerBase {
  public:
    static constexpr char const* septumKind = "EDProducer";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual void produce(edm::StreamID, edm::Event&, edm::EventSetup const&) const = 0;
  };

  class SharedFilterRole : public edm::ProducerBase {
  public:
    static constexpr char const* septumKind = "EDFilter";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual bool filter(edm::StreamID, edm::Event&, edm::EventSetup const&) const = 0;
  };

  class SharedAnalyzerRole : public edm::EDConsumerBase {
  public:
    static constexpr char const* septumKind = "EDAnalyzer";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const = 0;
  };

  class ExclusiveProducerRole : public edm::ProducerBase {
  public:
    static constexpr char const* septumKind = "EDProducer";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual void produce(edm::Event&, edm::EventSetup const&) = 0;
  };

  class ExclusiveFilterRole : public edm::ProducerBase {
  public:
    static constexpr char const* septumKind = "EDFilter";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual bool filter(edm::Event&, edm::EventSetup const&) = 0;
  };

  class ExclusiveAnalyzerRole : public edm::EDConsumerBase {
  public:
    static constexpr char const* septumKind = "EDAnalyzer";
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup);

  private:
    virtual void analyze(edm::Event const&, edm::EventSetup const&) = 0;
  };

}  // namespace septum::internal
