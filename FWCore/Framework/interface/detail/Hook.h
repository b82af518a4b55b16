#pragma once

#include <type_traits>

#include "FWCore/Framework/interface/Event.h"

namespace septum::internal {

  /// A module's methods other than those for events. Runs and lumis have the same ones.
  enum class Hook : unsigned char {
    BeginJob,
    BeginStream,
    GlobalBegin,
    BeginSummary,
    BeginProduce,
    StreamBegin,
    StreamEnd,
    StreamSummary,
    EndSummary,
    EndProduce,
    GlobalEnd,
    EndStream,
    EndJob,
  };

  struct HookCall {
    /// The run or lumi, if this is the `wanted` hook for that kind of scope; otherwise null.
    template <class Scope>
    Scope* at(Hook wanted) const {
      if (hook != wanted)
        return nullptr;
      if constexpr (std::is_same_v<Scope, edm::Run>)
        return run;
      else
        return lumi;
    }

    Hook hook;
    edm::StreamID stream;
    edm::Run* run = nullptr;
    edm::LuminosityBlock* lumi = nullptr;
    edm::EventSetup const* setup = nullptr;
  };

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

  /// Accepts `&T::method` only where that still names the method of `Base`: a pointer to a derived class's own member
  /// does not convert. One that is private there cannot even be named.
  template <class Base, class Signature>
  void inheritedFrom(Signature Base::*);

  template <class Scope>
  inline constexpr edm::BranchType branchOfScope = std::is_same_v<Scope, edm::Run> ? edm::InRun : edm::InLumi;
  template <class Scope>
  inline constexpr unsigned globalInterest = std::is_same_v<Scope, edm::Run> ? globalRuns : globalLumis;
  template <class Scope>
  inline constexpr unsigned streamInterest = std::is_same_v<Scope, edm::Run> ? streamRuns : streamLumis;

  template <class C>
  C* cacheAs(Cache const& cache) {
    return static_cast<C*>(const_cast<void*>(cache.get()));
  }

}  // namespace septum::internal
