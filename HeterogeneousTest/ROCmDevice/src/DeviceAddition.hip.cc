#include "HeterogeneousTest/ROCmDevice/interface/DeviceAddition.h"

#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"

namespace cms::rocmtest {
  namespace {

    template <class T>
    __device__ void add(T const* __restrict__ in1, T const* __restrict__ in2, T* __restrict__ out, std::size_t size) {
      for (auto i : septum::elements(size)) {
        out[i] = in1[i] + in2[i];
      }
    }

  }  // namespace

  __device__ void add_vectors_f(float const* __restrict__ in1,
                                float const* __restrict__ in2,
                                float* __restrict__ out,
                                std::size_t size) {
    add(in1, in2, out, size);
  }

  __device__ void add_vectors_d(double const* __restrict__ in1,
                                double const* __restrict__ in2,
                                double* __restrict__ out,
                                std::size_t size) {
    add(in1, in2, out, size);
  }

}  // namespace cms::rocmtest
