#pragma once

#include <TClass.h>

#include <functional>

namespace septum::internal::merging {

  /// How to add the containers of numbers of one class: ROOT's vectors, matrices and arrays, and the standard
  /// library's vectors and maps.
  struct NumberContainer {
    /// Null for any other class.
    static NumberContainer const* find(TClass const& type);

    /// Throws Refusal if their shapes differ.
    void (*add)(void* sum, void const* part);
    void (*forEach)(void const* container, std::function<void(double)> const& visit);
  };

}  // namespace septum::internal::merging
