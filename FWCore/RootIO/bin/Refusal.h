#pragma once

#include <stdexcept>

namespace septum::internal::merging {

  /// Why one object has no merged value that is surely right. Whoever catches it knows the object's name.
  struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

}  // namespace septum::internal::merging
