#include "HeterogeneousTest/PortableKernel/interface/alpaka/AddKernel.h"

#include "HeterogeneousTest/PortableDevice/interface/alpaka/addInGrid.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  ALPAKA_FN_ACC void AddKernel::operator()(
      Acc1D const& acc, float const* a, float const* b, float* sum, Idx size) const {
    addInGrid(acc, a, b, sum, size);
  }

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
