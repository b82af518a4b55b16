#pragma once

#include "FWCore/Table/interface/Table.h"

// A file's columns are read only if a table names them, so each query takes the smallest that will do.
namespace adl {

  SEPTUM_TABLE(Pt, (float, pt));
  SEPTUM_TABLE(PtEta, (float, pt), (float, eta));
  SEPTUM_TABLE(PtPhi, (float, pt), (float, phi));
  SEPTUM_TABLE(PtEtaPhi, (float, pt), (float, eta), (float, phi));
  SEPTUM_TABLE(Jet, (float, pt), (float, eta), (float, phi), (float, mass), (float, btag));
  SEPTUM_TABLE(Lepton, (float, pt), (float, eta), (float, phi), (float, mass), (int, charge));

}  // namespace adl
