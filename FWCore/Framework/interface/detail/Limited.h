#pragma once

#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  class ConcurrencyLimit {
  public:
    explicit ConcurrencyLimit(edm::ParameterSet const& parameters)
        : limit_(parameters.getUntrackedParameter<unsigned int>("concurrencyLimit")) {
      if (limit_ == 0)
        throw edm::Exception(edm::errors::Configuration, "concurrencyLimit must be at least 1.");
    }

    unsigned int concurrencyLimit() const { return limit_; }

  private:
    unsigned int limit_;
  };

  /// The base is virtual because a module's constructor names it.
  template <class GlobalModule>
  class Limited : public virtual ConcurrencyLimit, public GlobalModule {
  public:
    explicit Limited(edm::ParameterSet const& parameters) : ConcurrencyLimit(parameters) {
      declarationsOf(*this).limitConcurrency(concurrencyLimit());
    }
  };

}  // namespace septum::internal
