#pragma once

#include <memory>
#include <string>
#include <typeinfo>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/detail/EventCounting.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace edm {

  struct InputSourceDescription {
    ModuleDescription moduleDescription_;
  };

  /// Where events come from. Its constructor takes `(ParameterSet const&, InputSourceDescription const&)`.
  /// No two of its methods are called at the same time.
  class InputSource : public ProducerBase {
  public:
    enum class ItemType { IsRun, IsLumi, IsEvent };

    InputSource() = default;
    InputSource(ParameterSet const&, InputSourceDescription const&) {}

    /// Called before `beginJob`, once for each type and instance that a module consumes under the label `source` and
    /// that is not declared yet. The source may answer with `produces`.
    virtual void productWanted(std::type_info const& /*type*/, std::string const& /*instance*/) {}

    /// Gives the next event's identity, or returns false at the end. A change of run or lumi number ends one and
    /// begins the next.
    virtual bool nextEvent(EventAuxiliary& identity) = 0;
    /// What the last identity stands for: an event, or only its lumi or run, which may then stay empty.
    virtual ItemType itemType() const { return ItemType::IsEvent; }
    /// Puts the products of that event. Many earlier events may still be in use.
    virtual void readEvent(Event& event) = 0;
    /// True promises that leaving out a `readEvent` changes no later event. A shard then passes over the events before
    /// its own; otherwise it reads and discards them.
    virtual bool canSkipReading() const { return false; }

    template <class T>
    static constexpr void describeModuleClass(septum::internal::ModuleClassOf<T>& type) {
      using namespace septum::internal;
      type.kind = "Source";
      type.makeWith([](Construction const& given) -> std::unique_ptr<EDConsumerBase> {
        return std::make_unique<T>(given.parameters, InputSourceDescription{given.declarations.description()});
      });
      type.on(Phase::BeginJob, [](InputSource& self, PhaseCall const&) { self.beginJob(); });
      type.on(Phase::EndJob, [](InputSource& self, PhaseCall const&) { self.endJob(); });
      type.on(Phase::GlobalBeginRun, [](InputSource& self, PhaseCall const& call) { self.beginRun(*call.run); });
      if constexpr (!requires { inheritedFrom<InputSource, void(LuminosityBlock&)>(&T::beginLuminosityBlock); })
        type.on(Phase::GlobalBeginLumi,
                [](InputSource& self, PhaseCall const& call) { self.beginLuminosityBlock(*call.lumi); });
    }

  protected:
    virtual void beginJob() {}
    virtual void beginRun(Run&) {}
    virtual void beginLuminosityBlock(LuminosityBlock&) {}
    virtual void endJob() {}
  };

  /// A source that numbers its events as EmptySource does, and makes their products itself.
  class ProducerSourceBase : public InputSource {
  public:
    ProducerSourceBase(ParameterSet const& parameters, InputSourceDescription const& description, bool realData);

    /// Adds the parameters that choose the events' numbers and times.
    static void fillDescription(ParameterSetDescription& description);

    EventID const& eventID() const { return id_; }
    RunNumber_t run() const { return id_.run(); }
    LuminosityBlockNumber_t luminosityBlock() const { return id_.luminosityBlock(); }
    EventNumber_t event() const { return id_.event(); }
    TimeValue_t presentTime() const { return time_; }

    bool nextEvent(EventAuxiliary& identity) final;
    void readEvent(Event& event) final { produce(event); }

  private:
    /// May change what is proposed for the next event; false ends the job.
    virtual bool setRunAndEventInfo(EventID& id, TimeValue_t& time, EventAuxiliary::ExperimentType& type) = 0;
    virtual void produce(Event& event) = 0;

    [[gnu::noinline]] void beginNextLumi();

    /// Only its steps are followed, since `setRunAndEventInfo` may change the numbers.
    septum::internal::EventCounting counting_;
    EventID id_;
    TimeValue_t time_;
    /// The first counts the current lumi's events to come too; the second, the current event.
    std::uint64_t counted_ = 0, leftInLumi_ = 1;
    bool realData_;
  };

}  // namespace edm

#define DEFINE_FWK_INPUT_SOURCE(...)                                                             \
  static septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumSource) {           \
    septum::internal::sourceCategory, #__VA_ARGS__, septum::internal::moduleEntry<__VA_ARGS__>() \
  }
