#pragma once

#include "FWCore/Table/interface/Table.h"
#include "HeterogeneousTest/RealData/test/TrijetPt.h"

namespace realdata {

  SEPTUM_TABLE(Jet, (float, pt), (float, eta), (float, phi), (float, mass));

  /// What the device puts: one row for each event. A host module puts a plain float.
  SEPTUM_TABLE(Trijet, (float, pt));

  REAL_DATA_HOST_DEVICE inline float trijetPt(septum::TableView<Jet const> jets) {
    auto const columns = jets.columns();
    return trijetPt(columns.pt, columns.eta, columns.phi, columns.mass, static_cast<int>(jets.size()));
  }

}  // namespace realdata
