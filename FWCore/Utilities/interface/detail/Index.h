#pragma once

namespace septum::internal {

  /// A small number with a type of its own, so that overloads can tell a stream from a lumi.
  template <class Derived>
  class Index {
  public:
    constexpr explicit Index(unsigned int value) : value_(value) {}
    constexpr unsigned int value() const { return value_; }
    constexpr operator unsigned int() const { return value_; }

  private:
    unsigned int value_;
  };

}  // namespace septum::internal
