#pragma once

#include <memory>
#include <type_traits>

#include "FWCore/Framework/interface/Abilities.h"
#include "FWCore/Framework/interface/EDConsumerBase.h"

// A module's base class is a stack: its role, then its family, then a layer for each ability. Each level's
// `septumHook` calls the one below, and then the methods that it declares itself.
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
    static constexpr Family septumFamily = Family::Global;
    template <template <class> class Ability>
    using SeptumCache = typename CacheIn<Ability, Abilities...>::type;

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      GlobalFamily& self = module;
      if (call.hook == Hook::BeginJob)
        self.beginJob();
      else if (call.hook == Hook::EndJob)
        self.endJob();
    }

  protected:
    virtual void beginJob() {}
    virtual void endJob() {}
  };

  template <class Role, class... Abilities>
  class OneFamily : public GlobalFamily<Role, Abilities...> {
  public:
    static constexpr Family septumFamily = Family::One;

    OneFamily() { this->septumState().concurrencyLimit = 1; }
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
    static constexpr Family septumFamily = Family::Stream;
    static constexpr bool septumPerStream = true;
    static constexpr unsigned septumInterests = streamRuns;
    template <class T>
    static constexpr unsigned septumInterestsFromMethods() {
      using Method = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      constexpr bool ignoresLumis = requires {
        inheritedFrom<StreamFamily, Method>(&T::beginLuminosityBlock);
        inheritedFrom<StreamFamily, Method>(&T::endLuminosityBlock);
      };
      return ignoresLumis ? 0U : streamLumis;
    }
    template <template <class> class Ability>
    using SeptumCache = typename CacheIn<Ability, Abilities...>::type;

    using GlobalCache = SeptumCache<edm::GlobalCache>;
    using RunCache = SeptumCache<edm::RunCache>;
    using LuminosityBlockCache = SeptumCache<edm::LuminosityBlockCache>;
    using RunSummaryCache = SeptumCache<edm::RunSummaryCache>;
    using LuminosityBlockSummaryCache = SeptumCache<edm::LuminosityBlockSummaryCache>;
    using RunContext = StreamRunContext<RunCache, GlobalCache>;
    using LuminosityBlockContext = StreamLumiContext<LuminosityBlockCache, RunCache, GlobalCache>;

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      StreamFamily& self = module;
      if (call.hook == Hook::BeginStream) {
        self.beginStream(call.stream);
      } else if (call.hook == Hook::EndStream) {
        self.endStream();
      } else if (call.at<edm::Run>(Hook::StreamBegin)) {
        self.septumIndices[edm::InRun] = call.run->index();
        self.beginRun(*call.run, *call.setup);
      } else if (call.at<edm::Run>(Hook::StreamEnd)) {
        self.endRun(*call.run, *call.setup);
      } else if (call.at<edm::LuminosityBlock>(Hook::StreamBegin)) {
        self.septumIndices[edm::InLumi] = call.lumi->index();
        self.beginLuminosityBlock(*call.lumi, *call.setup);
      } else if (call.at<edm::LuminosityBlock>(Hook::StreamEnd)) {
        self.endLuminosityBlock(*call.lumi, *call.setup);
      }
    }

    RunContext septumContext(edm::Run const& run) const {
      return {cacheAs<RunCache>(this->template septumCaches<edm::Run>(run.index()).cache), septumOuterContext(run)};
    }
    LuminosityBlockContext septumContext(edm::LuminosityBlock const& lumi) const {
      return {septumOuterContext(lumi),
              cacheAs<LuminosityBlockCache>(this->template septumCaches<edm::LuminosityBlock>(lumi.index()).cache)};
    }
    GlobalCache const* septumOuterContext(edm::Run const&) const {
      return cacheAs<GlobalCache>(this->septumState().globalCache);
    }
    RunContext septumOuterContext(edm::LuminosityBlock const& lumi) const { return septumContext(lumi.getRun()); }

    /// The indices of the run and lumi that this copy's stream is in, by branch type.
    unsigned septumIndices[edm::NumBranchTypes] = {};

  protected:
    virtual void beginStream(edm::StreamID) {}
    virtual void beginRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void endStream() {}
  };

  template <class Scope>
  Cache& summaryOf(edm::EDConsumerBase const& module, Scope const& scope) {
    return module.septumCaches<Scope>(scope.index()).summary;
  }

  template <class Ability, Family family, class Base>
  class AbilityLayer : public Base {
    static_assert(sizeof(Ability) == 0, "This ability is not supported by this family of modules.");
  };

  template <class Base, class... Abilities>
  struct Stack {
    using type = Base;
  };
  template <class Base, class First, class... Rest>
  struct Stack<Base, First, Rest...> : Stack<AbilityLayer<First, Base::septumFamily, Base>, Rest...> {};

  template <template <class, class...> class FamilyBase, class Role, class... Abilities>
  using ModuleBase = typename Stack<FamilyBase<Role, Abilities...>, Abilities...>::type;

}  // namespace septum::internal
