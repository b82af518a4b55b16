#include "HeterogeneousTest/Dimuon/plugins/DimuonAlgo.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/Dimuon/plugins/PairMass.h"

namespace septum::dimuon {

  __global__ void pairMassKernel(Muon const* muons, std::size_t count, double* mass) { *mass = pairMass(muons, count); }

  void launchPairMass(Muon const* muons, std::size_t count, double* mass, hipStream_t stream) {
    pairMassKernel<<<1, 1, 0, stream>>>(muons, count, mass);
    hipCheck(hipGetLastError());
  }

}  // namespace septum::dimuon
