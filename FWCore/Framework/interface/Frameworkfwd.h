#pragma once

namespace edm {

  class ConfigurationDescriptions;
  class ConsumesCollector;
  class EDConsumerBase;
  class Event;
  class EventBase;
  class EventID;
  class EventSetup;
  class InputTag;
  class LuminosityBlock;
  class ModuleDescription;
  class ParameterSet;
  class ParameterSetDescription;
  class ProducesCollector;
  class Run;
  class StreamID;
  class TriggerNames;
  class TriggerResults;
  class TriggerResultsByName;

  template <class T>
  class Handle;
  template <class T>
  class View;

  using EventForOutput = Event;
  using LuminosityBlockForOutput = LuminosityBlock;
  using RunForOutput = Run;

}  // namespace edm
