#pragma once

// The iterators that hipCUB has and CUB 3 no longer does.

#include <hip/hip_runtime.h>

#include <cstddef>
#include <iterator>

namespace hipcub {
  namespace detail {
    /// A position among the values that `Derived::at` computes.
    template <class Derived, class Value, class Offset>
    class ComputedIterator {
    public:
      using iterator_category = std::random_access_iterator_tag;
      using value_type = Value;
      using difference_type = Offset;
      using pointer = Value*;
      using reference = Value;

      __host__ __device__ auto operator*() const { return self().at(index_); }
      __host__ __device__ auto operator[](Offset steps) const { return self().at(index_ + steps); }
      __host__ __device__ Derived& operator+=(Offset steps) {
        index_ += steps;
        return static_cast<Derived&>(*this);
      }
      __host__ __device__ Derived& operator-=(Offset steps) { return *this += -steps; }
      __host__ __device__ Derived& operator++() { return *this += 1; }
      __host__ __device__ Derived& operator--() { return *this -= 1; }
      __host__ __device__ Derived operator++(int) { return ++*this - 1; }
      __host__ __device__ Derived operator--(int) { return --*this + 1; }
      __host__ __device__ Derived operator+(Offset steps) const { return Derived(self()) += steps; }
      __host__ __device__ Derived operator-(Offset steps) const { return Derived(self()) -= steps; }
      __host__ __device__ Offset operator-(Derived const& other) const {
        return self().origin() + index_ - other.origin() - other.index_;
      }
      /// Where index 0 lies.
      __host__ __device__ Offset origin() const { return 0; }
      friend __host__ __device__ bool operator==(Derived const& a, Derived const& b) { return a - b == 0; }
      friend __host__ __device__ bool operator<(Derived const& a, Derived const& b) { return a - b < 0; }

    protected:
      Offset index_ = 0;

    private:
      __host__ __device__ Derived const& self() const { return static_cast<Derived const&>(*this); }
    };

    struct Discarded {
      template <class T>
      __host__ __device__ void operator=(T const&) const {}  // NOLINT(misc-unconventional-assign-operator)
    };
  }  // namespace detail

  template <class Value, class Offset = std::ptrdiff_t>
  class CountingInputIterator : public detail::ComputedIterator<CountingInputIterator<Value, Offset>, Value, Offset> {
  public:
    __host__ __device__ CountingInputIterator(Value first) : first_(first) {}
    __host__ __device__ Value at(Offset index) const { return static_cast<Value>(first_ + index); }
    __host__ __device__ Offset origin() const { return static_cast<Offset>(first_); }

  private:
    Value first_;
  };

  template <class Value, class Offset = std::ptrdiff_t>
  class ConstantInputIterator : public detail::ComputedIterator<ConstantInputIterator<Value, Offset>, Value, Offset> {
  public:
    __host__ __device__ ConstantInputIterator(Value value, Offset index = 0) : value_(value) { this->index_ = index; }
    __host__ __device__ Value at(Offset) const { return value_; }

  private:
    Value value_;
  };

  template <class Value, class Function, class Input, class Offset = std::ptrdiff_t>
  class TransformInputIterator
      : public detail::ComputedIterator<TransformInputIterator<Value, Function, Input, Offset>, Value, Offset> {
  public:
    __host__ __device__ TransformInputIterator(Input input, Function function) : input_(input), function_(function) {}
    __host__ __device__ Value at(Offset index) const { return function_(input_[index]); }

  private:
    Input input_;
    mutable Function function_;
  };

  template <class Offset = std::ptrdiff_t>
  class DiscardOutputIterator
      : public detail::ComputedIterator<DiscardOutputIterator<Offset>, detail::Discarded, Offset> {
  public:
    using value_type = void;
    __host__ __device__ DiscardOutputIterator(Offset index = 0) { this->index_ = index; }
    __host__ __device__ detail::Discarded at(Offset) const { return {}; }
  };
}  // namespace hipcub
