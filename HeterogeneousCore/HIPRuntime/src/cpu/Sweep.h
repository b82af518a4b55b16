#pragma once

// The second form of a kernel that is one grid-stride loop, which septum.hiprewrite adds.
//
// Thread by thread, such a loop touches one element of each cache line. So the kernel is first called once for a run of
// blocks, and takes the indices of all their threads, one stride after another.

#include <cstddef>
#include <limits>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/src/cpu/ThreadState.h"

namespace septum::internal {
  template <class T>
  inline constexpr bool holdsNoState = std::is_scalar_v<T> || std::is_const_v<T>;
  template <class T>
  inline constexpr bool holdsNoState<T* __restrict__> = true;

  /// Whether variables of these types change only where the rewrite can see it.
  template <class... Types>
  inline constexpr bool holdNoState = (holdsNoState<Types> && ...);

  template <class Index>
  class Sweep {
  public:
    /// It declines, and is empty, if the loop as written could overflow. The threads are then run one by one.
    template <class Limit>
    Sweep(Index start, Limit const& limit, bool isStateless) : next_(start) {
      if constexpr (std::is_integral_v<Limit>) {
        constexpr size_t largest = std::numeric_limits<std::make_signed_t<Index>>::max();
        if (isStateless && stride_ <= std::numeric_limits<int>::max() &&
            static_cast<size_t>(limit) <= largest - stride_) {
          limit_ = limit;
          blocksToSweep = 0;
        }
      }
    }

    /// Moves to the next run of consecutive indices, if there is one.
    bool next() {
      first_ = next_;
      next_ += stride_;
      return first_ < limit_;
    }

    Index first() const { return static_cast<Index>(first_); }
    Index end() const { return static_cast<Index>(first_ + width_ < limit_ ? first_ + width_ : limit_); }

  private:
    size_t const stride_ = size_t{gridDim.x} * blockDim.x;
    size_t const width_ = size_t{blocksToSweep} * blockDim.x;
    size_t limit_ = 0;
    size_t first_ = 0;
    size_t next_;
  };
}  // namespace septum::internal
