#pragma once

#include <concepts>

#include "FWCore/Framework/interface/LegacyModules.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/OutputModule.h"
#include "FWCore/Framework/src/Batch.h"
#include "FWCore/Utilities/src/CallContext.h"

namespace septum::test {

  using internal::Occasion, internal::Phase;
  using Strings = std::vector<std::string>;

  /// A module of any kind that hands all its calls to a `Script`. It has the methods of every kind; those that its
  /// base does not know are never called.
  template <class Base, class Script>
  class Probe : public Base {
    using Parameters = edm::ParameterSet const&;
    using Setup = edm::EventSetup const&;
    using Run = edm::Run const&;
    using Lumi = edm::LuminosityBlock const&;
    using Stream = edm::StreamID;
    using Limit = edm::limited::EDProducerBase;
    using Output = edm::one::OutputModuleBase;
    using enum Phase;

  public:
    explicit Probe(Parameters parameters) : script_(parameters, this->consumesCollector()) { declare(parameters); }
    explicit Probe(Parameters parameters)
      requires std::derived_from<Base, Limit>
        : Limit(parameters), Base(parameters), script_(parameters, this->consumesCollector()) {
      declare(parameters);
    }
    explicit Probe(Parameters parameters)
      requires std::derived_from<Base, Output>
        : Output(parameters), Base(parameters), script_(parameters, this->consumesCollector()) {}

    Script const& script() const { return script_; }

  private:
    void declare(Parameters parameters) {
      if constexpr (std::derived_from<Base, edm::ProducerBase>)
        script_.output = this->produces();
      if constexpr (requires { this->usesResource(""); })
        for (auto const& name : parameters.getUntrackedParameter<Strings>("resources", {}))
          this->usesResource(name);
    }

    void at(Phase phase, Stream stream) const { script_.transit({phase, stream}); }
    void at(Phase phase, Stream stream, Run run) const { script_.transit({phase, stream, {run.run(), 0, 0}}); }
    void at(Phase phase, Stream stream, Lumi lumi) const {
      script_.transit({phase, stream, {lumi.run(), lumi.luminosityBlock(), 0}});
    }
    /// Only `stream` modules have a stream of their own.
    template <class Scope>
    void atOwn(Phase global, Phase onStream, Scope const& scope) const {
      at(stream_ == Stream::invalidStreamID() ? global : onStream, stream_, scope);
    }

    // NOLINTBEGIN(modernize-use-override): which of them override depends on the base.
    // clang-format off
    void beginJob() { at(BeginJob, stream_); }
    void endJob() { at(EndJob, stream_); }

    void beginStream(Stream stream) { at(BeginStream, stream_ = stream); }
    void endStream() { at(EndStream, stream_); }
    void beginRun(Run run, Setup) { atOwn(GlobalBeginRun, StreamBeginRun, run); }
    void endRun(Run run, Setup) { atOwn(GlobalEndRun, StreamEndRun, run); }
    void beginLuminosityBlock(Lumi lumi, Setup) { atOwn(GlobalBeginLumi, StreamBeginLumi, lumi); }
    void endLuminosityBlock(Lumi lumi, Setup) { atOwn(GlobalEndLumi, StreamEndLumi, lumi); }
    void acquire(edm::Event const& event, Setup, edm::WaitingTaskHolder holder) { script_.acquire(event, std::move(holder)); }
    void produce(edm::Event& event, Setup) { script_.process(event, &event); }
    bool filter(edm::Event& event, Setup) { return script_.process(event, &event); }
    void analyze(edm::Event const& event, Setup) { script_.process(event, nullptr); }

    std::unique_ptr<int> beginStream(Stream stream) const { at(BeginStream, stream); return {}; }
    void endStream(Stream stream) const { at(EndStream, stream); }
    std::shared_ptr<int> globalBeginRun(Run run, Setup) const { at(GlobalBeginRun, stream_, run); return {}; }
    void globalEndRun(Run run, Setup) const { at(GlobalEndRun, stream_, run); }
    std::shared_ptr<int> globalBeginLuminosityBlock(Lumi lumi, Setup) const { at(GlobalBeginLumi, stream_, lumi); return {}; }
    void globalEndLuminosityBlock(Lumi lumi, Setup) const { at(GlobalEndLumi, stream_, lumi); }
    void streamBeginRun(Stream stream, Run run, Setup) const { at(StreamBeginRun, stream, run); }
    void streamEndRun(Stream stream, Run run, Setup) const { at(StreamEndRun, stream, run); }
    void streamBeginLuminosityBlock(Stream stream, Lumi lumi, Setup) const { at(StreamBeginLumi, stream, lumi); }
    void streamEndLuminosityBlock(Stream stream, Lumi lumi, Setup) const { at(StreamEndLumi, stream, lumi); }
    void acquire(Stream, edm::Event const& event, Setup, edm::WaitingTaskHolder holder) const { script_.acquire(event, std::move(holder)); }
    void produce(Stream, edm::Event& event, Setup) const { script_.process(event, &event); }
    bool filter(Stream, edm::Event& event, Setup) const { return script_.process(event, &event); }
    void analyze(Stream, edm::Event const& event, Setup) const { script_.process(event, nullptr); }

    void write(edm::EventForOutput const& event) { script_.process(event, nullptr); }
    void writeLuminosityBlock(Lumi lumi) { at(GlobalEndLumi, stream_, lumi); }
    void writeRun(Run run) { at(GlobalEndRun, stream_, run); }
    // clang-format on
    // NOLINTEND(modernize-use-override)

    Script script_;
    Stream stream_ = Stream::invalidStreamID();
  };

  /// Adds the calls that device modules get.
  template <class Base, class Script>
  class BatchedProbe : public Probe<Base, Script> {
  public:
    explicit BatchedProbe(edm::ParameterSet const& parameters) : Probe<Base, Script>(parameters) {
      this->septumState().batchSize = parameters.getUntrackedParameter<unsigned>("batchSize");
      this->septumState().batchSeconds = parameters.getUntrackedParameter<double>("batchSeconds", 1e3);
      this->septumState().leavesWork = parameters.getUntrackedParameter<bool>("leavesWork", false);
    }

    static void septumLaunch(edm::EDConsumerBase& module, internal::Batch& batch, edm::WaitingTaskHolder holder) {
      static_cast<BatchedProbe&>(module).script().launch(batch, std::move(holder));
    }
    static bool septumIsBusy(edm::EDConsumerBase& module, edm::Event const& event) {
      return static_cast<BatchedProbe&>(module).script().isBusy(event);
    }
    static void septumDrain(edm::EDConsumerBase& module, edm::Event const& event, edm::WaitingTaskHolder holder) {
      static_cast<BatchedProbe&>(module).script().drain(event, std::move(holder));
    }
  };

  /// With the abilities that make a `global` or `limited` module take part in every transition.
  template <template <class...> class Base, class... More>
  using Watching = Base<edm::StreamCache<int>, edm::RunCache<int>, edm::LuminosityBlockCache<int>, More...>;

}  // namespace septum::test
