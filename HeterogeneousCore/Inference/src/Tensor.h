#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Column.h"

namespace septum::internal::inference {

  /// A negative dimension is free.
  using Shape = std::vector<std::int64_t>;

  /// Numbers that lie elsewhere.
  struct Tensor {
    Number type;
    Shape shape;
    void const* values;
  };

  /// Of a shape without a free dimension. It saturates.
  std::size_t numbersIn(Shape const& shape);
  /// Such as `[?, 3]`.
  std::string textOf(Shape const& shape);
  std::string nameOf(Number type);
  inline bool isFraction(Number type) { return type == Number::Float || type == Number::Double; }

  /// Puts `count` numbers `stride` numbers apart. A `double` is rounded to a `float`. For any other value that would
  /// change, it throws a RuntimeError about `subject`.
  void convert(Number from,
               void const* source,
               std::size_t count,
               Number to,
               void* target,
               std::size_t stride,
               std::string const& subject);

}  // namespace septum::internal::inference
