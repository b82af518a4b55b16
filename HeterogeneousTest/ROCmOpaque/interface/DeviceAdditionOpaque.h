#pragma once

#include <cstddef>

namespace cms::rocmtest {

  // out[i] = in1[i] + in2[i], computed on the device. The pointers are the host's, and `out` is filled on return.
  // Throws std::runtime_error if the device fails.
  void opaque_add_vectors_f(float const* in1, float const* in2, float* out, std::size_t size);
  void opaque_add_vectors_d(double const* in1, double const* in2, double* out, std::size_t size);

  // The older spelling.
  inline constexpr auto& opqaue_add_vectors_f = opaque_add_vectors_f;
  inline constexpr auto& opqaue_add_vectors_d = opaque_add_vectors_d;

}  // namespace cms::rocmtest
