#pragma once

#include <vector>

#include "HeterogeneousTest/Clusters/interface/Pixels.h"

namespace septum::pixels {

  /// The whole chain in plain C++, by another method than the device's: a flood fill. One thread uses it at a time.
  class HostChain {
  public:
    Table<Cluster> run(TableView<RawHit const> hits, TableView<ChipGain const> gains, ClusterCuts cuts);

  private:
    struct Pixel {
      int column, row, charge;
    };

    int& chargeAt(int column, int row) { return charges_[(column + 1) * (rows + 2) + row + 1]; }
    Cluster grow(RawHit seed);

    /// One module, with an empty border. It is all 0 between modules.
    std::vector<int> charges_ = std::vector<int>(std::size_t{columns + 2} * (rows + 2));
    std::vector<Pixel> members_ = std::vector<Pixel>(std::size_t{columns} * rows + 1);
  };

}  // namespace septum::pixels
