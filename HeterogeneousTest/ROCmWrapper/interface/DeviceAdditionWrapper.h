#pragma once

#include <cstddef>

namespace cms::rocmtest {

  // Queues out[i] = in1[i] + in2[i] on the default stream, and does not wait. The pointers are the device's.
  // Throws std::runtime_error if the launch fails.
  void wrapper_add_vectors_f(float const* __restrict__ in1,
                             float const* __restrict__ in2,
                             float* __restrict__ out,
                             std::size_t size);
  void wrapper_add_vectors_d(double const* __restrict__ in1,
                             double const* __restrict__ in2,
                             double* __restrict__ out,
                             std::size_t size);

}  // namespace cms::rocmtest
