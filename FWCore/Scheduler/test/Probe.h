#pragma once

#include <concepts>

#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Engine/interface/StagedModule.h"
#include "FWCore/Framework/interface/LegacyModules.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/OutputModule.h"
#include "FWCore/Utilities/interface/CallContext.h"

namespace septum::test {

  using internal::Phase;
  using Strings = std::vector<std::string>;

  struct PhaseContext {
    Phase phase;
    edm::StreamID stream = edm::StreamID::invalidStreamID();
    edm::EventID id = {};
  };

  /// A module of any kind that hands its events to a `Script`. It has the methods of every kind; those that its base
  /// does not know are never called.
  template <class Base, class Script>
  class QuietProbe : public Base {
    using Parameters = edm::ParameterSet const&;
    using Setup = edm::EventSetup const&;
    using Stream = edm::StreamID;
    using Limit = edm::limited::EDProducerBase;
    using Output = edm::one::OutputModuleBase;

  public:
    explicit QuietProbe(Parameters parameters) : script_(parameters, this->consumesCollector()) { declare(parameters); }
    explicit QuietProbe(Parameters parameters)
      requires std::derived_from<Base, Limit>
        : Limit(parameters), Base(parameters), script_(parameters, this->consumesCollector()) {
      declare(parameters);
    }
    explicit QuietProbe(Parameters parameters)
      requires std::derived_from<Base, Output>
        : Output(parameters), Base(parameters), script_(parameters, this->consumesCollector()) {}

  protected:
    Script script_;

  private:
    void declare(Parameters parameters) {
      if constexpr (std::derived_from<Base, edm::ProducerBase>)
        script_.output = this->produces();
      if constexpr (requires { this->usesResource(""); })
        for (auto const& name : parameters.getUntrackedParameter<Strings>("resources", {}))
          this->usesResource(name);
    }

    // NOLINTBEGIN(modernize-use-override): which of them override depends on the base.
    // clang-format off
    void acquire(edm::Event const& event, Setup, edm::WaitingTaskHolder holder) { script_.acquire(event, std::move(holder)); }
    void produce(edm::Event& event, Setup) { script_.process(event, &event); }
    bool filter(edm::Event& event, Setup) { return script_.process(event, &event); }
    void analyze(edm::Event const& event, Setup) { script_.process(event, nullptr); }
    void acquire(Stream, edm::Event const& event, Setup, edm::WaitingTaskHolder holder) const { script_.acquire(event, std::move(holder)); }
    void produce(Stream, edm::Event& event, Setup) const { script_.process(event, &event); }
    bool filter(Stream, edm::Event& event, Setup) const { return script_.process(event, &event); }
    void analyze(Stream, edm::Event const& event, Setup) const { script_.process(event, nullptr); }
    void write(edm::EventForOutput const& event) { script_.process(event, nullptr); }
    // clang-format on
    // NOLINTEND(modernize-use-override)
  };

  /// It hands on all other calls too, and so watches lumis if its base lets it.
  template <class Base, class Script>
  class Probe : public QuietProbe<Base, Script> {
    using Setup = edm::EventSetup const&;
    using Run = edm::Run const&;
    using Lumi = edm::LuminosityBlock const&;
    using Stream = edm::StreamID;
    using Quiet = QuietProbe<Base, Script>;
    using Limit = edm::limited::EDProducerBase;
    using Output = edm::one::OutputModuleBase;
    using enum Phase;

  public:
    explicit Probe(edm::ParameterSet const& parameters) : Quiet(parameters) {}
    explicit Probe(edm::ParameterSet const& parameters)
      requires std::derived_from<Base, Limit>
        : Limit(parameters), Quiet(parameters) {}
    explicit Probe(edm::ParameterSet const& parameters)
      requires std::derived_from<Base, Output>
        : Output(parameters), Quiet(parameters) {}

  protected:
    using Quiet::script_;

  private:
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

    void writeLuminosityBlock(Lumi lumi) { at(GlobalEndLumi, stream_, lumi); }
    void writeRun(Run run) { at(GlobalEndRun, stream_, run); }
    // clang-format on
    // NOLINTEND(modernize-use-override)

    Stream stream_ = Stream::invalidStreamID();
  };

  /// Adds the calls that device modules get. With a `batchSize` of 0 it takes its events one by one.
  template <class AnyProbe>
  class BatchedProbe : public AnyProbe, public BatchedModule, public internal::StagedModule {
  public:
    explicit BatchedProbe(edm::ParameterSet const& parameters)
        : AnyProbe(parameters),
          BatchedModule(edm::ParameterSet()),
          size_(parameters.getUntrackedParameter<unsigned>("batchSize")),
          leavesWork_(parameters.getUntrackedParameter<bool>("leavesWork", false)),
          readsSourceInBulk_(parameters.getUntrackedParameter<bool>("readsSourceInBulk", false)) {
      // The largest size stands for the default.
      batchSettings = {size_ % internal::BatchSettings::largestSize,
                       parameters.getUntrackedParameter<double>("batchSeconds", 1e3)};
      this->script_.batches = this;
    }

  private:
    void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const override {
      this->script_.launch(batch, std::move(holder));
    }
    bool wantsBatches() const override { return size_ > 0; }
    bool readsInBulk(unsigned input) const override {
      return readsSourceInBulk_ && declarationsOf(*this).inputs()[input].tag.label() == "source";
    }

    bool mayLeaveWork() const override { return leavesWork_; }
    bool hasWorkLeft(edm::Event const& event) const override { return this->script_.isBusy(event); }
    void awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const override {
      this->script_.drain(event, std::move(holder));
    }
    bool acquiresAgain(edm::Event const& event) const override {
      if constexpr (requires { this->script_.hasStagesLeft(event); })
        return this->script_.hasStagesLeft(event);
      return false;
    }

    unsigned size_;
    bool leavesWork_, readsSourceInBulk_;
  };

  /// With the abilities that make a `global` or `limited` module take part in every transition.
  template <template <class...> class Base, class... More>
  using Watching = Base<edm::StreamCache<int>, edm::RunCache<int>, edm::LuminosityBlockCache<int>, More...>;

}  // namespace septum::test
