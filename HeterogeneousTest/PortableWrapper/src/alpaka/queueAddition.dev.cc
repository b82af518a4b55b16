#include "HeterogeneousTest/PortableWrapper/interface/alpaka/queueAddition.h"

#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"
#include "HeterogeneousTest/PortableKernel/interface/alpaka/AddKernel.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  void queueAddition(Queue& queue, float const* a, float const* b, float* sum, Idx size) {
    constexpr Idx width = 256;
    auto const workDiv = cms::alpakatools::make_workdiv<Acc1D>(cms::alpakatools::divide_up_by(size, width), width);
    alpaka::exec<Acc1D>(queue, workDiv, AddKernel{}, a, b, sum, size);
  }

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
