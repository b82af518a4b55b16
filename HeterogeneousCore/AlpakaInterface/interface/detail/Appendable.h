#pragma once

#include <new>
#include <utility>

#include <alpaka/alpaka.hpp>

namespace septum::internal::portable {

  /// What SimpleVector and VecArray share. `Self` has `data()` and `capacity()`. Zeroed bytes are an empty one.
  template <class Self, class T>
  class Appendable {
  public:
    // Each gives the new element's index, or -1 if there is no room.

    template <class TAcc>
    ALPAKA_FN_ACC int push_back(TAcc const& acc, T const& value) {
      return emplace_back(acc, value);
    }

    template <class TAcc, class... Arguments>
    ALPAKA_FN_ACC int emplace_back(TAcc const& acc, Arguments&&... arguments) {
      int const index = changeSize(acc, 1);
      if (index >= 0)
        new (self().data() + index) T(std::forward<Arguments>(arguments)...);
      return index;
    }

    ALPAKA_FN_HOST_ACC constexpr int push_back_unsafe(T const& value) {
      if (full())
        return -1;
      self().data()[size_] = value;
      return size_++;
    }

    template <class... Arguments>
    ALPAKA_FN_HOST_ACC int emplace_back_unsafe(Arguments&&... arguments) {
      if (full())
        return -1;
      new (self().data() + size_) T(std::forward<Arguments>(arguments)...);
      return size_++;
    }

    ALPAKA_FN_HOST_ACC constexpr int size() const { return size_; }
    ALPAKA_FN_HOST_ACC constexpr bool empty() const { return size_ <= 0; }
    ALPAKA_FN_HOST_ACC constexpr bool full() const { return size_ >= self().capacity(); }
    ALPAKA_FN_HOST_ACC constexpr void reset() { size_ = 0; }
    ALPAKA_FN_HOST_ACC constexpr void resize(int size) { size_ = size; }

    ALPAKA_FN_HOST_ACC constexpr T& operator[](int index) { return begin()[index]; }
    ALPAKA_FN_HOST_ACC constexpr T const& operator[](int index) const { return begin()[index]; }
    ALPAKA_FN_HOST_ACC constexpr T& back() { return end()[-1]; }
    ALPAKA_FN_HOST_ACC constexpr T const& back() const { return end()[-1]; }
    ALPAKA_FN_HOST_ACC constexpr T* begin() { return self().data(); }
    ALPAKA_FN_HOST_ACC constexpr T const* begin() const { return self().data(); }
    ALPAKA_FN_HOST_ACC constexpr T* end() { return begin() + size_; }
    ALPAKA_FN_HOST_ACC constexpr T const* end() const { return begin() + size_; }

  protected:
    /// The old size, or -1 if the new one would be out of range. Only the thread that took it out of range puts it
    /// back: if each took back its own step, two could get the same elements.
    template <class TAcc>
    ALPAKA_FN_ACC int changeSize(TAcc const& acc, int step) {
      int const capacity = self().capacity();
      int const old = ::alpaka::atomicAdd(acc, &size_, step, ::alpaka::hierarchy::Blocks{});
      if (old < 0 || old > capacity)
        return -1;
      if (step >= -old && step <= capacity - old)
        return old;
      ::alpaka::atomicExch(acc, &size_, old, ::alpaka::hierarchy::Blocks{});
      return -1;
    }

    int size_;

  private:
    ALPAKA_FN_HOST_ACC constexpr Self& self() { return static_cast<Self&>(*this); }
    ALPAKA_FN_HOST_ACC constexpr Self const& self() const { return static_cast<Self const&>(*this); }
  };

}  // namespace septum::internal::portable
