#pragma once

#include "FWCore/Framework/interface/EDConsumerBase.h"

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  struct PlannedJob {
    edm::ParameterSet const& configuration;
    edm::EDConsumerBase const& source;
    edm::ActivityRegistry& registry;
    unsigned streams;
  };

  /// A second base class for a module that prepares itself by who reads what.
  class PlanReader {
  public:
    /// Called once inputs are resolved and each product's readers counted; first for the source. `interests` are the
    /// `Interest`s of its class, which it may change.
    virtual void jobPlanned(PlannedJob const& job, unsigned& interests) = 0;

  protected:
    ~PlanReader() = default;
  };

}  // namespace septum::internal
