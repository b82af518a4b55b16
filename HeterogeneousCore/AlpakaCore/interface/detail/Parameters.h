#pragma once

#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

// The PSet `alpaka`, which every portable module takes.
namespace septum::internal::portable {

  /// Adds it to each description that does not have that label.
  void describeAlpakaParameters(edm::ConfigurationDescriptions& descriptions);

  /// `alpaka.synchronize`.
  bool wantsToSynchronize(edm::ParameterSet const& module);

  /// The module's own descriptions with that PSet; null if it has none.
  template <class T>
  constexpr auto portableDescriberOf() -> void (*)(edm::ConfigurationDescriptions&) {
    if constexpr (requires(edm::ConfigurationDescriptions& all) { T::fillDescriptions(all); })
      return [](edm::ConfigurationDescriptions& all) {
        T::fillDescriptions(all);
        portable::describeAlpakaParameters(all);
      };
    else
      return nullptr;
  }

}  // namespace septum::internal::portable
