#pragma once

#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/Framework/interface/detail/Legacy.h"

// The bases from before modules said how they can be threaded. No two such modules run at the same time, and they may
// call `getByLabel` without `consumes`.
namespace edm {

  class EDAnalyzer : public septum::internal::LegacyFamily<one::EDAnalyzerBase> {};
  class EDProducer : public septum::internal::LegacyWriter<one::EDProducerBase, void> {};
  class EDFilter : public septum::internal::LegacyWriter<one::EDFilterBase, bool> {};

}  // namespace edm
