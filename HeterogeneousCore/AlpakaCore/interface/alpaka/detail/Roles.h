#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "FWCore/Framework/interface/Modules.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/Event.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/EventSetup.h"
#include "HeterogeneousCore/AlpakaCore/interface/detail/Parameters.h"

// A portable module's base is the framework's stack of family and abilities, over one of these roles.
namespace SEPTUM_PORTABLE_NAMESPACE {

  /// Throws `AlpakaError` if the back end's service says that it is disabled.
  void requireEnabledBackend();

  class PortableRole : public edm::ProducerBase, public Scheduled {
  public:
    static constexpr bool septumAcquires = false;

    PortableRole();

    template <edm::Transition transition = edm::Transition::Event>
    [[nodiscard]] PendingPortableOutput<transition> produces(std::string const& instance = {}) {
      return {septumWiring_, ProducerBase::produces<transition>(instance)};
    }
    template <class T, edm::Transition transition = edm::Transition::Event>
    edm::EDPutTokenT<T> produces(std::string const& instance = {}) {
      return produces<transition>(instance);
    }

  private:
    friend Wiring& wiringOf(PortableRole& module) { return module.septumWiring_; }
    friend void putBackend(PortableRole const& module, edm::Event& event) {
      event.emplace(module.septumBackend_, static_cast<unsigned short>(own::kBackend));
    }
#ifdef SEPTUM_ALPAKA_GPU
    Declarations const& septumDeclarations() const final { return septumWiring_.declared; }
#endif

    Wiring septumWiring_;
    edm::EDPutTokenT<unsigned short> septumBackend_;
  };

  /// Calls a method of a stream module, or of a global one, which also takes the stream.
  template <class Role, auto method>
  void callMethod(edm::EDConsumerBase& module, Call& call, edm::Event& event, edm::EventSetup const& setup) {
    own::device::Event deviceEvent(event, call);
    own::device::EventSetup const deviceSetup(setup, call.device());
    if constexpr (std::is_invocable_v<decltype(method), Role&, own::device::Event&, own::device::EventSetup const&>)
      (static_cast<Role&>(module).*method)(deviceEvent, deviceSetup);
    else
      (static_cast<Role&>(module).*method)(event.streamID(), deviceEvent, deviceSetup);
  }

  class GlobalRole : public PortableRole {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      describeCalls<GlobalRole, nullptr, &callMethod<GlobalRole, &GlobalRole::produce>>(type);
    }

  private:
    virtual void produce(edm::StreamID, own::device::Event&, own::device::EventSetup const&) const = 0;
  };

  class StreamRole : public PortableRole {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      describeCalls<StreamRole, nullptr, &callMethod<StreamRole, &StreamRole::produce>>(type);
    }

  private:
    virtual void produce(own::device::Event&, own::device::EventSetup const&) = 0;
  };

  class SynchronizingRole : public PortableRole {
  public:
    static constexpr bool septumAcquires = true;

    static constexpr void describeModuleClass(ModuleClass& type) {
      using Role = SynchronizingRole;
      describeCalls<Role, &callMethod<Role, &Role::acquire>, &callMethod<Role, &Role::produce>>(type);
    }

  private:
    virtual void acquire(own::device::Event const&, own::device::EventSetup const&) = 0;
    virtual void produce(own::device::Event&, own::device::EventSetup const&) = 0;
  };

  /// The top of the stack.
  template <class Base, class... Abilities>
  class PortableProducer : public Base {
    static_assert(!(std::is_same_v<Abilities, edm::ExternalWork> || ...),
                  "A portable module cannot have ExternalWork: derive from stream::SynchronizingEDProducer.");

    template <class T>
    static constexpr ModuleClassOf<T> septumClassBelow() {
      ModuleClassOf<T> type;
      Base::describeModuleClass(type);
      return type;
    }

  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.kind = "EDProducer";
      type.describeParameters = portable::portableDescriberOf<T>();
      // Older modules do not hand their parameters to the base.
      type.makeWith([](Construction const& given) {
        std::unique_ptr<edm::EDConsumerBase> made;
        if constexpr (constexpr auto below = septumClassBelow<T>(); below.hasOwnMaker)
          made = below.make(given);
        else
          made = std::make_unique<T>(given.parameters);
        wiringOf(static_cast<PortableRole&>(*made)).synchronizes = portable::wantsToSynchronize(given.parameters);
        return made;
      });
      type.on(Phase::BeginJob, [](PortableProducer&, PhaseCall const&) { requireEnabledBackend(); });
    }
  };

  template <class Role, class... Abilities>
  using StreamProducer = PortableProducer<StreamBase<Role, Abilities...>, Abilities...>;

  template <class Base>
  class WithFixedQueue : public Base {
  private:
    virtual void beginStream(edm::StreamID, own::Queue) {}
    virtual void endStream(own::Queue) {}

    // Events need not wait for these methods' work, which is ahead of theirs in the queue.
    void beginStream(edm::StreamID stream) final {
      Wiring& wiring = wiringOf(*this);
      beginStream(stream, wiring.fixedQueue.emplace(wiring.newQueue(stream)));
    }
    void endStream() final {
      own::Queue const& queue = *wiringOf(*this).fixedQueue;
      endStream(queue);
      ::alpaka::wait(queue);
    }
  };

}  // namespace SEPTUM_PORTABLE_NAMESPACE
