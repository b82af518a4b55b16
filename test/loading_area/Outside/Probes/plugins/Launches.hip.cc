#include "Outside/Probes/plugins/Launches.h"

#include <cstdio>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "Outside/Shared/interface/Shared.h"

namespace {

  __global__ void ownKernel(float const* in, float* out) { outside::doubleAll(in, out, 1); }

  float valueAt(float const* deviceMemory) {
    float value = 0;
    hipCheck(hipMemcpy(&value, deviceMemory, sizeof(float), hipMemcpyDeviceToHost));
    return value;
  }

}  // namespace

void PROBE_FUNCTION() {
  float const one = 1;
  float* values = nullptr;
  hipCheck(hipMalloc(&values, 3 * sizeof(float)));
  hipCheck(hipMemcpy(values, &one, sizeof(float), hipMemcpyHostToDevice));
  ownKernel<<<1, 32>>>(values, values + 1);
  hipCheck(hipGetLastError());
  outside::doubleKernel<<<1, 32>>>(values + 1, values + 2, 1);
  hipCheck(hipGetLastError());
  float const result = valueAt(values + 2);

  // Another plugin's memory can be read and freed only if both have the same runtime.
  float inherited = 0;
  if (float* const earlier = outside::exchangeMemory(values)) {
    inherited = valueAt(earlier + 2);
    hipCheck(hipFree(earlier));
  }
  std::printf("probe: result %g, call %d, constructed %d, inherited %g\n", result, outside::countCall(),
              outside::timesConstructed, inherited);
}
