#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

#include "FWCore/CallLog/interface/CallLog.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmKernel/interface/DeviceAdditionKernel.h"

namespace cms::rocmtest {
  namespace {

    template <class T>
    void logCall(char const* function, T const* in1, T const* in2, T* out, std::size_t size) {
      if (septum::logsCalls()) {
        septum::logTrace(function, {{"in1", in1}, {"in2", in2}, {"out", out}, {"size", size}});
        septum::logBench("add_vectors", {{"r", septum::precisionLetter<T>}, {"n", size}, {"layer", "wrapper"}});
      }
    }

  }  // namespace

  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size) {
    logCall(__func__, in1, in2, out, size);
    kernel_add_vectors_f<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

  void wrapper_add_vectors_d(double const* __restrict__ in1,
                             double const* __restrict__ in2,
                             double* __restrict__ out,
                             std::size_t size) {
    logCall(__func__, in1, in2, out, size);
    kernel_add_vectors_d<<<32, 32>>>(in1, in2, out, size);
    hipCheck(hipGetLastError());
  }

}  // namespace cms::rocmtest
