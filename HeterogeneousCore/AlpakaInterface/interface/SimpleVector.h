#pragma once

#include <new>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousCore/AlpakaInterface/interface/detail/Appendable.h"

namespace cms::alpakatools {

  /// A vector that a grid's threads can append to, over memory that the caller owns.
  template <class T>
  class SimpleVector : public ::septum::internal::portable::Appendable<SimpleVector<T>, T> {
  public:
    SimpleVector() = default;

    ALPAKA_FN_HOST_ACC constexpr void construct(int capacity, T* data) {
      this->reset();
      capacity_ = capacity;
      data_ = data;
    }

    /// The old size, or -1 if there is no room.
    template <class TAcc>
    ALPAKA_FN_ACC int extend(TAcc const& acc, int count = 1) {
      return this->changeSize(acc, count);
    }

    /// The new size, or -1 if it has fewer.
    template <class TAcc>
    ALPAKA_FN_ACC int shrink(TAcc const& acc, int count = 1) {
      int const old = this->changeSize(acc, -count);
      return old < 0 ? -1 : old - count;
    }

    ALPAKA_FN_HOST_ACC constexpr int capacity() const { return capacity_; }
    ALPAKA_FN_HOST_ACC constexpr T* data() { return data_; }
    ALPAKA_FN_HOST_ACC constexpr T const* data() const { return data_; }
    ALPAKA_FN_HOST_ACC constexpr void set_data(T* data) { data_ = data; }

  private:
    int capacity_;
    T* data_;
  };

  template <class T>
  ALPAKA_FN_HOST_ACC SimpleVector<T> make_SimpleVector(int capacity, T* data) {
    SimpleVector<T> vector;
    vector.construct(capacity, data);
    return vector;
  }

  template <class T>
  ALPAKA_FN_HOST_ACC SimpleVector<T>* make_SimpleVector(SimpleVector<T>* place, int capacity, T* data) {
    return new (place) SimpleVector<T>(make_SimpleVector(capacity, data));
  }

}  // namespace cms::alpakatools
