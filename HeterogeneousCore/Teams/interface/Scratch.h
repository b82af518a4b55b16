#pragma once

#include <hip/hip_runtime.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace septum {
  /// An array in scratch memory, whose last index is contiguous. Its elements start out undefined.
  template <class T, int Rank = 1>
  class ScratchView {
    static_assert(Rank > 0, "a view needs at least one extent");
    static_assert(std::is_trivially_copyable_v<T>, "scratch memory runs no constructor or destructor");

  public:
    template <class... Extents>
      requires(sizeof...(Extents) == Rank)
    __host__ __device__ explicit ScratchView(T* data, Extents... extents)
        : data_(data), extents_{static_cast<std::size_t>(extents)...} {}

    template <class... Indices>
      requires(sizeof...(Indices) == Rank)
    __host__ __device__ T& operator()(Indices... indices) const {
      std::size_t const position[] = {static_cast<std::size_t>(indices)...};
      std::size_t offset = 0;
      for (int axis = 0; axis < Rank; ++axis) {
        offset = offset * extents_[axis] + position[axis];
      }
      return data_[offset];
    }

    __host__ __device__ T* data() const { return data_; }
    __host__ __device__ std::size_t extent(int axis) const { return extents_[axis]; }

    __host__ __device__ std::size_t size() const {
      std::size_t product = 1;
      for (std::size_t const extent : extents_) {
        product *= extent;
      }
      return product;
    }

  private:
    T* data_;
    std::size_t extents_[Rank];
  };

  /// The bytes to request for `take<T>(extents...)`. They include its alignment, so sizes add up in any order.
  template <class T, class... Extents>
  __host__ __device__ constexpr std::size_t scratchSize(Extents... extents) {
    // A size that overflows stays far too large, also in a sum.
    constexpr std::size_t tooLarge = std::size_t{1} << 52;
    std::size_t const factors[] = {static_cast<std::size_t>(extents)...};
    std::size_t bytes = sizeof(T);
    for (std::size_t const factor : factors) {
      bytes = factor != 0 && bytes > tooLarge / factor ? tooLarge : bytes * factor;
    }
    return bytes + alignof(T) - 1;
  }

  /// The scratch memory of one team or thread, at one level.
  class Scratch {
  public:
    __host__ __device__ Scratch(char* start, std::size_t bytes) : next_(start), remaining_(bytes) {}

    /// The next free piece. Threads that take the same pieces of their team's scratch, in one order, share them.
    template <class T, class... Extents>
    __host__ __device__ ScratchView<T, sizeof...(Extents)> take(Extents... extents) {
      std::size_t const padding = (0 - reinterpret_cast<std::uintptr_t>(next_)) % alignof(T);
      ScratchView<T, sizeof...(Extents)> const view(reinterpret_cast<T*>(next_ + padding), extents...);
      std::size_t const bytes = padding + view.size() * sizeof(T);
      assert(bytes <= remaining_ && "more scratch memory was taken than the TeamPolicy requested");
      next_ += bytes;
      remaining_ -= bytes;
      return view;
    }

    __host__ __device__ std::size_t remaining() const { return remaining_; }

  private:
    char* next_;
    std::size_t remaining_;
  };
}  // namespace septum
