#pragma once

#include "HeterogeneousCore/Analysis/interface/FourVector.h"
#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  /// The invariant mass, if these are exactly two muons of opposite charge; otherwise `noPair`.
  SEPTUM_HOST_DEVICE inline double pairMass(TableView<Muon const> muons) {
    bool const isPair = muons.size() == 2 && muons[0].charge * muons[1].charge < 0;
    return isPair ? analysis::invariantMass(muons[0], muons[1]) : noPair;
  }

}  // namespace septum::dimuon
