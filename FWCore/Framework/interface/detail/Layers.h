#pragma once

#include <memory>
#include <string>
#include <utility>

#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/Framework/interface/detail/Families.h"

#define SEPTUM_JOIN_EXPANDED(a, b, c) a##b##c
#define SEPTUM_JOIN(a, b, c) SEPTUM_JOIN_EXPANDED(a, b, c)
/// `SEPTUM_NAME(globalBegin, Summary)` is `globalBeginRunSummary` or `globalBeginLuminosityBlockSummary`.
#define SEPTUM_NAME(before, after) SEPTUM_JOIN(before, SEPTUM_SCOPE, after)

#define SEPTUM_SCOPE Run
#define SEPTUM_PHASE(when) Phase::when##Run
#define SEPTUM_SUBJECT run
#define SEPTUM_OPEN_SCOPES runs
#define SEPTUM_CACHE_GETTER runCache
#include "FWCore/Framework/interface/detail/ScopeLayers.icc"

#define SEPTUM_SCOPE LuminosityBlock
#define SEPTUM_PHASE(when) Phase::when##Lumi
#define SEPTUM_SUBJECT lumi
#define SEPTUM_OPEN_SCOPES lumis
#define SEPTUM_CACHE_GETTER luminosityBlockCache
#include "FWCore/Framework/interface/detail/ScopeLayers.icc"

// The abilities that have no run and lumi twins.
namespace septum::internal {

  /// What a module that names no resource shares with the others that name none.
  inline constexpr char const* unnamedResource = "(unnamed)";

  template <class Base>
  class AbilityLayer<edm::one::SharedResources, Family::One, Base> : public Base {
  protected:
    void usesResource(std::string const& name = unnamedResource) { declarationsOf(*this).useResource(name); }
  };

  template <class C, class Base>
  class AbilityLayer<edm::StreamCache<C>, Family::Global, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      using Self = AbilityLayer const&;
      using Call = PhaseCall const&;
      type.on(Phase::BeginStream,
              [](Self self, Call call) { cachesOf(self).streams.at(call.stream) = self.beginStream(call.stream); });
      type.on(Phase::EndStream, [](Self self, Call call) { self.endStream(call.stream); });
      type.on(Phase::StreamBeginRun,
              [](Self self, Call call) { self.streamBeginRun(call.stream, *call.run, *call.setup); });
      type.on(Phase::StreamEndRun,
              [](Self self, Call call) { self.streamEndRun(call.stream, *call.run, *call.setup); });

      using Method = void(edm::StreamID, edm::LuminosityBlock const&, edm::EventSetup const&) const;
      constexpr bool ignoresLumis = requires {
        inheritedFrom<AbilityLayer, Method>(&T::streamBeginLuminosityBlock);
        inheritedFrom<AbilityLayer, Method>(&T::streamEndLuminosityBlock);
      };
      if constexpr (!ignoresLumis) {
        type.on(Phase::StreamBeginLumi,
                [](Self self, Call call) { self.streamBeginLuminosityBlock(call.stream, *call.lumi, *call.setup); });
        type.on(Phase::StreamEndLumi,
                [](Self self, Call call) { self.streamEndLuminosityBlock(call.stream, *call.lumi, *call.setup); });
      }
    }

  protected:
    C* streamCache(edm::StreamID stream) const { return cacheAs<C>(cachesOf(*this).streams[stream]); }

    virtual std::unique_ptr<C> beginStream(edm::StreamID) const = 0;
    virtual void streamBeginRun(edm::StreamID, edm::Run const&, edm::EventSetup const&) const {}
    virtual void streamBeginLuminosityBlock(edm::StreamID, edm::LuminosityBlock const&, edm::EventSetup const&) const {}
    virtual void streamEndLuminosityBlock(edm::StreamID, edm::LuminosityBlock const&, edm::EventSetup const&) const {}
    virtual void streamEndRun(edm::StreamID, edm::Run const&, edm::EventSetup const&) const {}
    virtual void endStream(edm::StreamID) const {}
  };

  template <class C, class Base>
  class AbilityLayer<edm::GlobalCache<C>, Family::Stream, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.makeWith([](Construction const& given) -> std::unique_ptr<edm::EDConsumerBase> {
        if (given.isFirstCopy)
          given.caches.global = T::initializeGlobalCache(given.parameters);
        return std::make_unique<T>(given.parameters, cacheAs<C>(given.caches.global));
      });
      if constexpr (requires(C* cache) { T::globalBeginJob(cache); })
        type.on(Phase::BeginJob,
                [](T& self, PhaseCall const&) { T::globalBeginJob(cacheAs<C>(cachesOf(self).global)); });
      if constexpr (requires(C* cache) { T::globalEndJob(cache); })
        type.on(Phase::EndJob, [](T& self, PhaseCall const&) { T::globalEndJob(cacheAs<C>(cachesOf(self).global)); });
    }

  protected:
    C const* globalCache() const { return cacheAs<C>(cachesOf(*this).global); }
  };

  template <class Base>
  class AbilityLayer<edm::ExternalWork, Family::Global, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.acquire = [](edm::EDConsumerBase& module, edm::Event const& event, edm::EventSetup const& setup,
                        edm::WaitingTaskHolder holder) {
        static_cast<AbilityLayer&>(module).acquire(event.streamID(), event, setup, std::move(holder));
      };
    }

  private:
    virtual void acquire(edm::StreamID, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder) const = 0;
  };

  template <class Base>
  class AbilityLayer<edm::ExternalWork, Family::Stream, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.acquire = [](edm::EDConsumerBase& module, edm::Event const& event, edm::EventSetup const& setup,
                        edm::WaitingTaskHolder holder) {
        static_cast<AbilityLayer&>(module).acquire(event, setup, std::move(holder));
      };
    }

  private:
    virtual void acquire(edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder) = 0;
  };

  template <class Base>
  class AbilityLayer<edm::Accumulator, Family::Global, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.interests |= everyEvent;
    }

  private:
    virtual void accumulate(edm::StreamID, edm::Event const&, edm::EventSetup const&) const = 0;
    void produce(edm::StreamID stream, edm::Event& event, edm::EventSetup const& setup) const final {
      accumulate(stream, event, setup);
    }
  };

  template <Family family, class Base>
  class AbilityLayer<edm::Accumulator, family, Base> : public Base {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      type.interests |= everyEvent;
    }

  private:
    virtual void accumulate(edm::Event const&, edm::EventSetup const&) = 0;
    void produce(edm::Event& event, edm::EventSetup const& setup) final { accumulate(event, setup); }
  };

}  // namespace septum::internal

#undef SEPTUM_NAME
#undef SEPTUM_JOIN
#undef SEPTUM_JOIN_EXPANDED
