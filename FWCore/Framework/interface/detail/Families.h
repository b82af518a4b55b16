#pragma once

#include <memory>
#include <type_traits>

#include "FWCore/Framework/interface/Abilities.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"

// A module's base class is a stack: its role, then its family, then a layer for each ability.
namespace septum::internal {

  /// `limited` modules are `Global` ones with a limit.
  enum class Family { Global, Stream, One };

  /// The `C` of `Ability<C>` in the list; void if it is not there.
  template <template <class> class Ability, class... Abilities>
  struct CacheIn {
    using type = void;
  };
  template <template <class> class Ability, class First, class... Rest>
  struct CacheIn<Ability, First, Rest...> : CacheIn<Ability, Rest...> {};
  template <template <class> class Ability, class C, class... Rest>
  struct CacheIn<Ability, Ability<C>, Rest...> {
    using type = C;
  };

  template <class Role, class... Abilities>
  class GlobalFamily : public Role {
  public:
    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Role::describeModuleClass(type);
      type.on(Phase::BeginJob, [](GlobalFamily& self, PhaseCall const&) { self.beginJob(); });
      type.on(Phase::EndJob, Order::Late, [](GlobalFamily& self, PhaseCall const&) { self.endJob(); });
    }

  protected:
    virtual void beginJob() {}
    virtual void endJob() {}
  };

  template <class Role, class... Abilities>
  class OneFamily : public GlobalFamily<Role, Abilities...> {
  public:
    OneFamily() { declarationsOf(*this).limitConcurrency(1); }
  };

  /// The caches that a stream module's static run methods can see. It converts to a pointer to itself.
  template <class RunCache, class GlobalCache>
  struct StreamRunContext {
    RunCache const* run() const { return runCache; }
    GlobalCache const* global() const { return globalCache; }
    operator StreamRunContext const*() const { return this; }

    RunCache const* runCache;
    GlobalCache const* globalCache;
  };

  template <class LumiCache, class RunCache, class GlobalCache>
  struct StreamLumiContext : StreamRunContext<RunCache, GlobalCache> {
    LumiCache const* luminosityBlock() const { return lumiCache; }
    operator StreamLumiContext const*() const { return this; }

    LumiCache const* lumiCache;
  };

  template <class Role, class... Abilities>
  class StreamFamily : public Role {
  public:
    using GlobalCache = typename CacheIn<edm::GlobalCache, Abilities...>::type;
    using RunCache = typename CacheIn<edm::RunCache, Abilities...>::type;
    using LuminosityBlockCache = typename CacheIn<edm::LuminosityBlockCache, Abilities...>::type;
    using RunSummaryCache = typename CacheIn<edm::RunSummaryCache, Abilities...>::type;
    using LuminosityBlockSummaryCache = typename CacheIn<edm::LuminosityBlockSummaryCache, Abilities...>::type;
    using RunContext = StreamRunContext<RunCache, GlobalCache>;
    using LuminosityBlockContext = StreamLumiContext<LuminosityBlockCache, RunCache, GlobalCache>;

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      using Self = StreamFamily&;
      using Call = PhaseCall const&;
      Role::describeModuleClass(type);
      type.perStream = true;
      type.on(Phase::BeginStream, [](Self self, Call call) { self.beginStream(call.stream); });
      type.on(Phase::EndStream, [](Self self, Call) { self.endStream(); });
      type.on(Phase::StreamBeginRun, [](Self self, Call call) { self.beginRun(*call.run, *call.setup); });
      type.on(Phase::StreamEndRun, [](Self self, Call call) { self.endRun(*call.run, *call.setup); });

      using Method = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      constexpr bool ignoresLumis = requires {
        inheritedFrom<StreamFamily, Method>(&T::beginLuminosityBlock);
        inheritedFrom<StreamFamily, Method>(&T::endLuminosityBlock);
      };
      if constexpr (!ignoresLumis) {
        type.on(Phase::StreamBeginLumi,
                [](Self self, Call call) { self.beginLuminosityBlock(*call.lumi, *call.setup); });
        type.on(Phase::StreamEndLumi, [](Self self, Call call) { self.endLuminosityBlock(*call.lumi, *call.setup); });
      }
    }

  protected:
    virtual void beginStream(edm::StreamID) {}
    virtual void beginRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void endStream() {}
  };

  inline ModuleCaches::OfScope& cachesIn(edm::Run const& run, edm::EDConsumerBase const& module) {
    return cachesOf(module).runs[run.index()];
  }
  inline ModuleCaches::OfScope& cachesIn(edm::LuminosityBlock const& lumi, edm::EDConsumerBase const& module) {
    return cachesOf(module).lumis[lumi.index()];
  }
  template <class C, class Scope>
  C* summaryIn(Scope const& scope, edm::EDConsumerBase const& module) {
    return cacheAs<C>(cachesIn(scope, module).summary);
  }

  // What a stream module's static methods are given: before the scope has its own cache, and afterwards.
  template <class Module>
  typename Module::GlobalCache const* contextAround(edm::Run const&, Module const& module) {
    return cacheAs<typename Module::GlobalCache>(cachesOf(module).global);
  }
  template <class Module>
  typename Module::RunContext contextIn(edm::Run const& run, Module const& module) {
    return {cacheAs<typename Module::RunCache>(cachesIn(run, module).cache), contextAround(run, module)};
  }
  template <class Module>
  typename Module::RunContext contextAround(edm::LuminosityBlock const& lumi, Module const& module) {
    return contextIn(lumi.getRun(), module);
  }
  template <class Module>
  typename Module::LuminosityBlockContext contextIn(edm::LuminosityBlock const& lumi, Module const& module) {
    return {contextAround(lumi, module), cacheAs<typename Module::LuminosityBlockCache>(cachesIn(lumi, module).cache)};
  }

  /// Only for `CacheOf`.
  template <template <class> class Ability, class Role, class... Abilities>
  CacheIn<Ability, Abilities...> findCache(GlobalFamily<Role, Abilities...> const*);
  template <template <class> class Ability, class Role, class... Abilities>
  CacheIn<Ability, Abilities...> findCache(StreamFamily<Role, Abilities...> const*);
  /// The `C` of a module's `Ability<C>`, whether that layer is above `Layer` or below it.
  template <template <class> class Ability, class Layer>
  using CacheOf = typename decltype(findCache<Ability>(static_cast<Layer const*>(nullptr)))::type;

  template <class Ability, Family family, class Base>
  class AbilityLayer : public Base {
    static_assert(sizeof(Ability) == 0, "This ability is not supported by this family of modules.");
  };

  template <Family family, class Base, class... Abilities>
  struct Stack {
    using type = Base;
  };
  template <Family family, class Base, class First, class... Rest>
  struct Stack<family, Base, First, Rest...> : Stack<family, AbilityLayer<First, family, Base>, Rest...> {};

  template <class Role, class... Abilities>
  using GlobalBase = typename Stack<Family::Global, GlobalFamily<Role, Abilities...>, Abilities...>::type;
  template <class Role, class... Abilities>
  using StreamBase = typename Stack<Family::Stream, StreamFamily<Role, Abilities...>, Abilities...>::type;
  template <class Role, class... Abilities>
  using OneBase = typename Stack<Family::One, OneFamily<Role, Abilities...>, Abilities...>::type;

}  // namespace septum::internal
