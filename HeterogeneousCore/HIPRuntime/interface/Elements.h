#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <type_traits>

#ifdef __HIPCC__
namespace septum {
  /// One thread's share of the indices below a size. See `elements`.
  template <class Index>
  class Elements {
  public:
    struct End {
      std::size_t position;
    };

    class Iterator {
    public:
      __device__ Iterator(std::size_t position, std::size_t step) : position_(position), step_(step) {}
      __device__ Index operator*() const { return static_cast<Index>(position_); }
      __device__ bool operator!=(End end) const { return position_ < end.position; }
      __device__ Iterator& operator++() {
        position_ += step_;
        return *this;
      }

    private:
      std::size_t position_;
      std::size_t step_;
    };

    __device__ explicit Elements(Index count) {
      std::size_t const size = count > 0 ? static_cast<std::size_t>(count) : 0;
      std::size_t const threadsInBlock = blockDim.x * blockDim.y * blockDim.z;
      std::size_t const threads = threadsInBlock * gridDim.x * gridDim.y * gridDim.z;
      std::size_t const block = (std::size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
      std::size_t const thread =
          block * threadsInBlock + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
#ifdef SEPTUM_BACKEND_CPU
      std::size_t const share = size <= threads ? 1 : (size - 1) / threads + 1;
      first_ = thread * share;
      end_ = first_ + share < size ? first_ + share : size;
      step_ = 1;
#else
      first_ = thread;
      end_ = size;
      step_ = threads;
#endif
    }

    __device__ Iterator begin() const { return {first_, step_}; }
    __device__ End end() const { return {end_}; }

  private:
    std::size_t first_;
    std::size_t end_;
    std::size_t step_;
  };

  /// `for (auto i : elements(n))` visits each index below `n` in exactly one thread of the grid, whatever its shape.
  /// A thread's indices are a grid apart on a GPU and contiguous on the CPU, as each one's memory prefers.
  template <class Index>
    requires std::is_integral_v<Index>
  __device__ Elements<Index> elements(Index count) {
    return Elements<Index>(count);
  }
}  // namespace septum
#endif
