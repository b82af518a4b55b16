#pragma once

#include <initializer_list>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace septum::internal {

  /// For options that only ask for more diagnostics: a job should not fail for want of them.
  template <class T>
  void warnOfUnsupported(char const* service,
                         edm::ParameterSet const& config,
                         std::initializer_list<char const*> names) {
    for (auto const* name : names) {
      if (config.getUntrackedParameter<T>(name) != T{}) {
        edm::LogWarning(service) << "The option " << name << " of " << service
                                 << " is not supported, and has no effect.";
      }
    }
  }

}  // namespace septum::internal
