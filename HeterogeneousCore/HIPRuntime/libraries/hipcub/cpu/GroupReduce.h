#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Group.h"

namespace hipcub {
  namespace detail {
    /// As on a GPU, only the first thread gets the result.
    template <class T, class Group>
    class GroupReduce : public Collective {
    public:
      using Collective::Collective;

      template <class Combine>
      T Reduce(T input, Combine combine, int valid = Group::size()) {
        Group(storage_).together(input, [&](Parts<T> inputs) {
          auto at = [&](int rank) { return inputs[rank]; };
          input = septum::internal::fold<T>(0, std::clamp(valid, 1, inputs.size), at, combine);
        });
        return input;
      }
      template <int items, class Combine>
      T Reduce(T (&inputs)[items], Combine combine) {
        auto at = [&](int item) { return inputs[item]; };
        return Reduce(septum::internal::fold<T>(0, items, at, combine), combine);
      }
      T Sum(T input, int valid = Group::size()) { return Reduce(input, hipcub::Sum(), valid); }
      template <int items>
      T Sum(T (&inputs)[items]) {
        return Reduce(inputs, hipcub::Sum());
      }
    };
  }  // namespace detail

  enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

  template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1, int = 0>
  class BlockReduce : public detail::GroupReduce<T, detail::Block<x * y * z>> {
  public:
    using BlockReduce::GroupReduce::GroupReduce;
  };

  template <class T, int threads = detail::wholeWarp, int = 0>
  class WarpReduce : public detail::GroupReduce<T, detail::Warp<threads>> {
  public:
    using WarpReduce::GroupReduce::GroupReduce;

    template <class Flag, class Combine>
    T HeadSegmentedReduce(T input, Flag isHead, Combine combine) {
      return reduceSegments({input, bool(isHead), false}, combine);
    }
    template <class Flag, class Combine>
    T TailSegmentedReduce(T input, Flag isTail, Combine combine) {
      return reduceSegments({input, false, bool(isTail)}, combine);
    }
    template <class Flag>
    T HeadSegmentedSum(T input, Flag isHead) {
      return HeadSegmentedReduce(input, isHead, hipcub::Sum());
    }
    template <class Flag>
    T TailSegmentedSum(T input, Flag isTail) {
      return TailSegmentedReduce(input, isTail, hipcub::Sum());
    }

  private:
    struct Lane {
      T value;
      bool isHead, isTail;
    };

    template <class Combine>
    T reduceSegments(Lane own, Combine combine) {
      detail::Warp<threads>(this->storage_).together(own, [&](detail::Parts<Lane> lanes) {
        for (int rank = lanes.size - 2; rank >= 0; --rank) {
          if (!lanes[rank].isTail && !lanes[rank + 1].isHead) {
            lanes[rank].value = combine(lanes[rank].value, lanes[rank + 1].value);
          }
        }
      });
      return own.value;
    }
  };
}  // namespace hipcub
