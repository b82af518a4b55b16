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
#define SEPTUM_CACHE_GETTER runCache
#include "FWCore/Framework/interface/detail/ScopeLayers.icc"
#undef SEPTUM_SCOPE
#undef SEPTUM_CACHE_GETTER

#define SEPTUM_SCOPE LuminosityBlock
#define SEPTUM_CACHE_GETTER luminosityBlockCache
#include "FWCore/Framework/interface/detail/ScopeLayers.icc"
#undef SEPTUM_SCOPE
#undef SEPTUM_CACHE_GETTER

// The abilities that have no run and lumi twins.
namespace septum::internal {

  /// What a module that names no resource shares with the others that name none.
  inline constexpr char const* unnamedResource = "(unnamed)";

  template <class Base>
  class AbilityLayer<edm::one::SharedResources, Family::One, Base> : public Base {
  protected:
    void usesResource(std::string const& name = unnamedResource) { this->septumState().resources.push_back(name); }
  };

  template <class C, class Base>
  class AbilityLayer<edm::StreamCache<C>, Family::Global, Base> : public Base {
  public:
    static constexpr unsigned septumInterests = Base::septumInterests | streamRuns;
    template <class T>
    static constexpr unsigned septumInterestsFromMethods() {
      using Method = void(edm::StreamID, edm::LuminosityBlock const&, edm::EventSetup const&) const;
      constexpr bool ignoresLumis = requires {
        inheritedFrom<AbilityLayer, Method>(&T::streamBeginLuminosityBlock);
        inheritedFrom<AbilityLayer, Method>(&T::streamEndLuminosityBlock);
      };
      return ignoresLumis ? 0U : streamLumis;
    }

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      Base::septumHook(module, call);
      AbilityLayer const& self = module;
      if (call.hook == Hook::BeginStream)
        self.septumState().streamCaches.at(call.stream) = self.beginStream(call.stream);
      else if (call.at<edm::Run>(Hook::StreamBegin))
        self.streamBeginRun(call.stream, *call.run, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::StreamBegin))
        self.streamBeginLuminosityBlock(call.stream, *call.lumi, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::StreamEnd))
        self.streamEndLuminosityBlock(call.stream, *call.lumi, *call.setup);
      else if (call.at<edm::Run>(Hook::StreamEnd))
        self.streamEndRun(call.stream, *call.run, *call.setup);
      else if (call.hook == Hook::EndStream)
        self.endStream(call.stream);
    }

  protected:
    C* streamCache(edm::StreamID stream) const { return cacheAs<C>(this->septumState().streamCaches[stream]); }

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
    static std::unique_ptr<edm::EDConsumerBase> septumMake(edm::ParameterSet const& parameters, ModuleState& state) {
      if (!state.repeatsDeclarations)
        state.globalCache = T::initializeGlobalCache(parameters);
      return std::make_unique<T>(parameters, cacheAs<C>(state.globalCache));
    }

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      Base::septumHook(module, call);
      [[maybe_unused]] C* const cache = cacheAs<C>(static_cast<AbilityLayer&>(module).septumState().globalCache);
      if constexpr (requires { T::globalBeginJob(cache); })
        if (call.hook == Hook::BeginJob)
          T::globalBeginJob(cache);
      if constexpr (requires { T::globalEndJob(cache); })
        if (call.hook == Hook::EndJob)
          T::globalEndJob(cache);
    }

  protected:
    C const* globalCache() const { return cacheAs<C>(this->septumState().globalCache); }
  };

  template <class Base>
  class AbilityLayer<edm::ExternalWork, Family::Global, Base> : public Base {
  public:
    static void septumAcquire(edm::EDConsumerBase& module,
                              edm::Event const& event,
                              edm::EventSetup const& setup,
                              edm::WaitingTaskHolder holder) {
      static_cast<AbilityLayer&>(module).acquire(event.streamID(), event, setup, std::move(holder));
    }

  private:
    virtual void acquire(edm::StreamID, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder) const = 0;
  };

  template <class Base>
  class AbilityLayer<edm::ExternalWork, Family::Stream, Base> : public Base {
  public:
    static void septumAcquire(edm::EDConsumerBase& module,
                              edm::Event const& event,
                              edm::EventSetup const& setup,
                              edm::WaitingTaskHolder holder) {
      static_cast<AbilityLayer&>(module).acquire(event, setup, std::move(holder));
    }

  private:
    virtual void acquire(edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder) = 0;
  };

  template <class Base>
  class AbilityLayer<edm::Accumulator, Family::Global, Base> : public Base {
  public:
    static constexpr unsigned septumInterests = Base::septumInterests | everyEvent;

  private:
    virtual void accumulate(edm::StreamID, edm::Event const&, edm::EventSetup const&) const = 0;
    void produce(edm::StreamID stream, edm::Event& event, edm::EventSetup const& setup) const final {
      accumulate(stream, event, setup);
    }
  };

  template <Family family, class Base>
  class AbilityLayer<edm::Accumulator, family, Base> : public Base {
  public:
    static constexpr unsigned septumInterests = Base::septumInterests | everyEvent;

  private:
    virtual void accumulate(edm::Event const&, edm::EventSetup const&) = 0;
    void produce(edm::Event& event, edm::EventSetup const& setup) final { accumulate(event, setup); }
  };

}  // namespace septum::internal

#undef SEPTUM_NAME
#undef SEPTUM_JOIN
#undef SEPTUM_JOIN_EXPANDED
