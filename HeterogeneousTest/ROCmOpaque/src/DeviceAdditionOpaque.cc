#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"

#include "FWCore/CallLog/interface/CallLog.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmWrapper/interface/DeviceAdditionWrapper.h"

namespace cms::rocmtest {
  namespace {

    template <class T>
    void logCall(char const* function, T const* in1, T const* in2, T* out, std::size_t size) {
      if (septum::logsCalls()) {
        septum::logTrace(function, {{"in1", in1}, {"in2", in2}, {"out", out}, {"size", size}});
        septum::logBench("add_vectors", {{"r", septum::precisionLetter<T>}, {"n", size}, {"layer", "opaque"}});
      }
    }

    template <class T, class Wrapper>
    void roundTrip(Wrapper wrapper, T const* in1, T const* in2, T* out, std::size_t size) {
      if (size == 0) {
        return;
      }
      septum::DeviceBuffer<T> deviceIn1(size);
      septum::DeviceBuffer<T> deviceIn2(size);
      septum::DeviceBuffer<T> deviceOut(size);
      hipCheck(hipMemcpy(deviceIn1.data(), in1, deviceIn1.bytes(), hipMemcpyHostToDevice));
      hipCheck(hipMemcpy(deviceIn2.data(), in2, deviceIn2.bytes(), hipMemcpyHostToDevice));
      wrapper(deviceIn1.data(), deviceIn2.data(), deviceOut.data(), size);
      // The copy is on the kernel's stream, so it waits for the kernel and reports its faults.
      hipCheck(hipMemcpy(out, deviceOut.data(), deviceOut.bytes(), hipMemcpyDeviceToHost));
    }

  }  // namespace

  void opaque_add_vectors_f(float const* in1, float const* in2, float* out, std::size_t size) {
    logCall(__func__, in1, in2, out, size);
    roundTrip(wrapper_add_vectors_f, in1, in2, out, size);
  }

  void opaque_add_vectors_d(double const* in1, double const* in2, double* out, std::size_t size) {
    logCall(__func__, in1, in2, out, size);
    roundTrip(wrapper_add_vectors_d, in1, in2, out, size);
  }

}  // namespace cms::rocmtest
