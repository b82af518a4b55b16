#pragma once

#include "FWCore/Framework/interface/Members.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousCore/AlpakaInterface/interface/detail/Appendable.h"

namespace cms::alpakatools {

  /// A vector that a grid's threads can append to, with its elements inside. It starts with `reset()`, or zeroed.
  template <class T, int N>
  class VecArray : public ::septum::internal::portable::Appendable<VecArray<T, N>, T> {
  public:
    using value_t = T;

    VecArray() = default;

    ALPAKA_FN_HOST_ACC constexpr T pop_back() {
      if (this->empty())
        return T();
      this->resize(this->size() - 1);
      return *this->end();
    }

    ALPAKA_FN_HOST_ACC static constexpr int capacity() { return N; }
    ALPAKA_FN_HOST_ACC constexpr T* data() { return elements_; }
    ALPAKA_FN_HOST_ACC constexpr T const* data() const { return elements_; }

  private:
    T elements_[N];
    SEPTUM_DETAIL_MEMBERS("size, values", this->size_, elements_);
  };

}  // namespace cms::alpakatools
