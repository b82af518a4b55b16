#pragma once

#include <memory>
#include <type_traits>

#include "FWCore/Framework/interface/EDConsumerBase.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/Utilities/interface/detail/Phase.h"

// How a module's class tells the scheduler what to call. Each of its bases has one static `describeModuleClass`, which
// calls that of the base below, and then adds the methods that it declares itself.
namespace septum::internal {

  /// What a method of any phase but `Event` may be given.
  struct PhaseCall {
    Phase phase;
    edm::StreamID stream;
    edm::Run* run = nullptr;
    edm::LuminosityBlock* lumi = nullptr;
    edm::EventSetup const* setup = nullptr;
  };

  /// When a method is called among those of its phase. Those of one order are called as they were added.
  enum class Order : unsigned char { Early, Summaries, Products, Late };

  /// What a module takes part in, as bits. Each of the first four stands for a begin and its end.
  enum Interest : unsigned {
    globalRuns = 1U << 0,
    streamRuns = 1U << 1,
    globalLumis = 1U << 2,
    streamLumis = 1U << 3,
    /// It has state for the current lumi, so lumis must not overlap.
    oneLumiAtATime = 1U << 4,
    /// It runs for every event, even if nothing consumes its products.
    everyEvent = 1U << 5,
    /// Its events need nothing of its lumi methods, and so need not wait for their lumi to begin.
    lumisApartFromEvents = 1U << 6,
  };

  /// 0 for the phases that every module takes part in.
  constexpr unsigned interestIn(Phase phase) {
    constexpr unsigned byBegin[] = {0, 0, 0, globalRuns, streamRuns, globalLumis, streamLumis, 0};
    return byBegin[static_cast<unsigned>(beginOf(phase))];
  }

  /// All that the planner and the scheduler know of a module's class.
  struct ModuleClass {
    using Maker = std::unique_ptr<edm::EDConsumerBase> (*)(Construction const&);
    struct Method {
      Phase phase;
      Order order;
      void (*call)(edm::EDConsumerBase&, PhaseCall const&);
    };

    /// Its class in Python, such as "EDProducer".
    char const* kind = nullptr;
    Describer describeParameters = nullptr;
    Maker make = nullptr;
    /// The event method. It returns the verdict, which only a filter can make false.
    bool (*process)(edm::EDConsumerBase&, edm::Event&, edm::EventSetup const&) = nullptr;
    /// Null without ExternalWork.
    void (*acquire)(edm::EDConsumerBase&, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder) = nullptr;
    unsigned interests = 0;
    bool perStream = false, isOnDevice = false;
    /// Whether it may call `getByLabel` without `consumes`.
    bool isLegacy = false;
    /// Sorted by their order.
    Method methods[24] = {};
    unsigned methodCount = 0;
  };

  template <class T>
  struct ModuleClassOf : ModuleClass {
    /// Adds a method, and the interest in its phase. It is a lambda without captures, of the module and a PhaseCall.
    template <class Lambda>
    constexpr void on(Phase phase, Order order, Lambda) {
      unsigned place = methodCount++;
      for (; place > 0 && methods[place - 1].order > order; --place)
        methods[place] = methods[place - 1];
      methods[place] = {phase, order, &invoke<Lambda>};
      interests |= interestIn(phase);
    }
    template <class Lambda>
    constexpr void on(Phase phase, Lambda method) {
      on(phase, Order::Early, method);
    }

    /// For a constructor that takes anything other than the parameters alone.
    constexpr void makeWith(Maker maker) {
      make = maker;
      hasOwnMaker = true;
    }

    bool hasOwnMaker = false;

  private:
    template <class Lambda>
    static void invoke(edm::EDConsumerBase& module, PhaseCall const& call) {
      Lambda()(static_cast<T&>(module), call);
    }
  };

  /// Accepts `&T::method` only where that still names the method of `Base`: a pointer to a derived class's own member
  /// does not convert. One that is private there cannot even be named.
  template <class Base, class Signature>
  void inheritedFrom(Signature Base::*);

  /// Marks a second base class that users write, and that the planner would not find if it were private.
  struct PublicInterface {};

  template <class T>
  constexpr ModuleClassOf<T> askBases() {
    ModuleClassOf<T> type;
    type.describeParameters = describerOf<T>();
    T::describeModuleClass(type);
    return type;
  }

  template <class T>
  constexpr ModuleClass describeModule() {
    static_assert(!std::is_base_of_v<PublicInterface, T> || std::is_convertible_v<T*, PublicInterface*>,
                  "Write `public` before each base class of a module, such as septum::BatchedModule.");
    constexpr ModuleClassOf<T> described = askBases<T>();
    ModuleClass type = described;
    if constexpr (!described.hasOwnMaker)
      type.make = [](Construction const& given) -> std::unique_ptr<edm::EDConsumerBase> {
        return std::make_unique<T>(given.parameters);
      };
    return type;
  }

  template <class T>
  inline constexpr ModuleClass moduleClass = describeModule<T>();

  template <class T>
  constexpr PluginEntry moduleEntry() {
    return {&moduleClass<T>, moduleClass<T>.describeParameters, moduleClass<T>.kind};
  }

}  // namespace septum::internal
