#include "HeterogeneousTest/PortableDevice/interface/alpaka/addInGrid.h"

#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  ALPAKA_FN_ACC void addInGrid(Acc1D const& acc, float const* a, float const* b, float* sum, Idx size) {
    for (Idx const i : cms::alpakatools::uniform_elements(acc, size))
      sum[i] = a[i] + b[i];
  }

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
