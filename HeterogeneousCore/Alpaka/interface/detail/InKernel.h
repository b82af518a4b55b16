#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Vec.h"

// A thread's place in its grid, and what it shares with its block and its warp.
namespace alpaka {

  inline namespace origin {
    struct Grid;
    struct Block;
    struct Thread;
  }  // namespace origin

  inline namespace unit {
    struct Blocks;
    struct Threads;
    struct Elems;
  }  // namespace unit

  struct BlockAnd {};
  struct BlockOr {};
  struct BlockCount {};

  namespace memory_scope {
    struct Block {};
    struct Grid {};
    struct Device {};
  }  // namespace memory_scope

  namespace detail {
    // Levels, from the grid down to the elements.
    template <class Origin>
    inline constexpr int levelOfOrigin = std::is_same_v<Origin, Grid>    ? 0
                                         : std::is_same_v<Origin, Block> ? 1
                                                                         : 2;
    template <class Unit>
    inline constexpr int levelOfUnit = std::is_same_v<Unit, Blocks>    ? 1
                                       : std::is_same_v<Unit, Threads> ? 2
                                                                       : 3;

    enum class Shuffle { fromLane, up, down, butterfly };

    template <class T>
    struct alignas(T) RoomFor {
      unsigned char bytes[sizeof(T)];
    };
  }  // namespace detail

  /// Of an accelerator or of a work division.
  template <class Origin, class Unit, class TWork>
  ALPAKA_FN_HOST_ACC Vec<Dim<TWork>, Idx<TWork>> getWorkDiv(TWork const& work) {
    constexpr int from = detail::levelOfOrigin<Origin>, to = detail::levelOfUnit<Unit>;
    static_assert(from < to, "the unit must be smaller than the origin");
    auto extent = Vec<Dim<TWork>, Idx<TWork>>::ones();
    if constexpr (from == 0)
      extent = work.gridBlocks();
    if constexpr (from <= 1 && to >= 2)
      extent = extent * work.blockThreads();
    if constexpr (to == 3)
      extent = extent * work.threadElements();
    return extent;
  }

  template <class Origin, class Unit, concepts::Acc TAcc>
  ALPAKA_FN_HOST_ACC Vec<Dim<TAcc>, Idx<TAcc>> getIdx(TAcc const& acc) {
    constexpr int from = detail::levelOfOrigin<Origin>, to = detail::levelOfUnit<Unit>;
    static_assert(from < to, "the unit must be smaller than the origin");
    auto index = Vec<Dim<TAcc>, Idx<TAcc>>::zeros();
    if constexpr (from == 0)
      index = acc.blockIndex();
    if constexpr (from <= 1 && to >= 2)
      index = index * acc.blockThreads() + acc.threadIndex();
    if constexpr (to == 3)
      index = index * acc.threadElements();
    return index;
  }

  template <concepts::Acc TAcc>
  ALPAKA_FN_ACC void syncBlockThreads(TAcc const&) {
    TAcc::barrier();
  }

  template <class Operation, concepts::Acc TAcc>
  ALPAKA_FN_ACC int syncBlockThreadsPredicate(TAcc const&, int predicate) {
    if constexpr (std::is_same_v<Operation, BlockAnd>)
      return TAcc::countAtBarrier(predicate == 0) == 0;
    else if constexpr (std::is_same_v<Operation, BlockOr>)
      return TAcc::countAtBarrier(predicate != 0) != 0;
    else
      return TAcc::countAtBarrier(predicate != 0);
  }

  /// It is static since __COUNTER__ gives the same ids in every source file.
  template <class T, std::size_t id, concepts::Acc TAcc>
  ALPAKA_FN_ACC static T& declareSharedVar(TAcc const&) {
#ifdef SEPTUM_ALPAKA_DEVICE_COMPILER
    __shared__ detail::RoomFor<T> room;
#else
    static thread_local detail::RoomFor<T> room;
#endif
    return *reinterpret_cast<T*>(&room);
  }

  template <class T, concepts::Acc TAcc>
  ALPAKA_FN_ACC T* getDynSharedMem(TAcc const& acc) {
    return static_cast<T*>(acc.dynamicShared());
  }

  template <concepts::Acc TAcc, class Scope>
  ALPAKA_FN_ACC void mem_fence(TAcc const&, Scope const&) {
    TAcc::template fence<Scope>();
  }

  template <concepts::Acc TAcc, class Integer>
  ALPAKA_FN_ACC std::int32_t popcount(TAcc const&, Integer value) {
    return TAcc::bitsSet(static_cast<std::make_unsigned_t<Integer>>(value));
  }

  /// The place of the lowest bit that is set, counted from 1; 0 if there is none.
  template <concepts::Acc TAcc, class Integer>
  ALPAKA_FN_ACC std::int32_t ffs(TAcc const&, Integer value) {
    return TAcc::firstBitSet(static_cast<std::make_unsigned_t<Integer>>(value));
  }

  /// All lanes of the warp that have not returned must make the same call, except of the first two functions.
  namespace warp {
    template <concepts::Acc TAcc>
    ALPAKA_FN_ACC std::int32_t getSize(TAcc const&) {
      return TAcc::lanes();
    }

    template <concepts::Acc TAcc>
    ALPAKA_FN_ACC typename TAcc::LaneMask activemask(TAcc const&) {
      return TAcc::activeLanes();
    }

    template <concepts::Acc TAcc>
    ALPAKA_FN_ACC typename TAcc::LaneMask ballot(TAcc const&, std::int32_t predicate) {
      return TAcc::vote(predicate != 0);
    }

    template <concepts::Acc TAcc>
    ALPAKA_FN_ACC std::int32_t all(TAcc const&, std::int32_t predicate) {
      return TAcc::vote(predicate == 0) == 0;
    }

    template <concepts::Acc TAcc>
    ALPAKA_FN_ACC std::int32_t any(TAcc const&, std::int32_t predicate) {
      return TAcc::vote(predicate != 0) != 0;
    }

#define SEPTUM_SHUFFLE(name, how)                                                                    \
  template <concepts::Acc TAcc, class T>                                                             \
  ALPAKA_FN_ACC T name(TAcc const&, T value, std::int32_t lane, std::int32_t width = 0) {            \
    return TAcc::template shuffle<detail::Shuffle::how>(value, lane, width ? width : TAcc::lanes()); \
  }
    SEPTUM_SHUFFLE(shfl, fromLane)
    SEPTUM_SHUFFLE(shfl_up, up)
    SEPTUM_SHUFFLE(shfl_down, down)
    SEPTUM_SHUFFLE(shfl_xor, butterfly)
#undef SEPTUM_SHUFFLE
  }  // namespace warp

}  // namespace alpaka
