#pragma once

#include "FWCore/Table/interface/Table.h"

namespace septum::dimuon {

  /// In GeV and radians. The types are the widest, so that a file of any precision can be read.
  SEPTUM_TABLE(Muon, (double, pt), (double, eta), (double, phi), (double, mass), (long, charge));

  /// One row for each event.
  SEPTUM_TABLE(Pair, (double, mass));

  /// The mass given to an event that has no pair.
  inline constexpr double noPair = -1;

}  // namespace septum::dimuon
