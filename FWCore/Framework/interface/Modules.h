#pragma once

// Plugins count on a module's header to bring these in.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <cmath>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/Framework/interface/detail/Layers.h"
#include "FWCore/Framework/interface/detail/Limited.h"
#include "FWCore/Framework/interface/detail/Roles.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

/// One object for the job, entered by many events at once.
namespace edm::global {
  using EDProducerBase = septum::internal::SharedProducerRole;
  using EDFilterBase = septum::internal::SharedFilterRole;
  using EDAnalyzerBase = septum::internal::SharedAnalyzerRole;

  template <class... Abilities>
  class EDProducer : public septum::internal::GlobalBase<EDProducerBase, Abilities...> {};
  template <class... Abilities>
  class EDFilter : public septum::internal::GlobalBase<EDFilterBase, Abilities...> {};
  template <class... Abilities>
  class EDAnalyzer : public septum::internal::GlobalBase<EDAnalyzerBase, Abilities...> {};
}  // namespace edm::global

/// One object for each stream.
namespace edm::stream {
  using EDProducerBase = septum::internal::ExclusiveProducerRole;
  using EDFilterBase = septum::internal::ExclusiveFilterRole;
  using EDAnalyzerBase = septum::internal::ExclusiveAnalyzerRole;

  template <class... Abilities>
  class EDProducer : public septum::internal::StreamBase<EDProducerBase, Abilities...> {};
  template <class... Abilities>
  class EDFilter : public septum::internal::StreamBase<EDFilterBase, Abilities...> {};
  template <class... Abilities>
  class EDAnalyzer : public septum::internal::StreamBase<EDAnalyzerBase, Abilities...> {};
}  // namespace edm::stream

/// One object for the job, with one call at a time.
namespace edm::one {
  using stream::EDAnalyzerBase, stream::EDFilterBase, stream::EDProducerBase;

  template <class... Abilities>
  class EDProducer : public septum::internal::OneBase<EDProducerBase, Abilities...> {};
  template <class... Abilities>
  class EDFilter : public septum::internal::OneBase<EDFilterBase, Abilities...> {};
  template <class... Abilities>
  class EDAnalyzer : public septum::internal::OneBase<EDAnalyzerBase, Abilities...> {};
}  // namespace edm::one

/// Global modules with at most `concurrencyLimit` calls at a time.
namespace edm::limited {
  using EDProducerBase = septum::internal::ConcurrencyLimit;
  using EDFilterBase = septum::internal::ConcurrencyLimit;
  using EDAnalyzerBase = septum::internal::ConcurrencyLimit;

  template <class... Abilities>
  using EDProducer = septum::internal::Limited<global::EDProducer<Abilities...>>;
  template <class... Abilities>
  using EDFilter = septum::internal::Limited<global::EDFilter<Abilities...>>;
  template <class... Abilities>
  using EDAnalyzer = septum::internal::Limited<global::EDAnalyzer<Abilities...>>;
}  // namespace edm::limited
