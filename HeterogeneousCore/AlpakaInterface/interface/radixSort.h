#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/prefixScan.h"

namespace septum::internal::portable {

  /// A byte of the unsigned number that sorts as the key does.
  template <class T>
  ALPAKA_FN_ACC unsigned digitOf(T key, int byte) {
    constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &key, sizeof(T));
    if constexpr (std::is_floating_point_v<T>)
      bits = bits & sign ? ~bits : bits | sign;
    else if constexpr (std::is_signed_v<T>)
      bits ^= sign;
    return bits >> 8 * byte & 0xff;
  }

  /// Orders indices by one digit, and keeps the order of equal ones: each of a few warps moves one stretch in turn.
  template <class TAcc, class T>
  ALPAKA_FN_ACC void sortByDigit(
      TAcc const& acc, T const* keys, int byte, std::uint16_t const* from, std::uint16_t* to, unsigned size) {
    namespace at = ::cms::alpakatools;
    constexpr unsigned movers = 4, cells = 256 * movers;
    constexpr ::alpaka::hierarchy::Threads inBlock;
    // Where a mover's next index of a digit goes. It is counted in the cell after, so that the scan gives the start.
    auto& next = ::alpaka::declareSharedVar<unsigned[cells + 1], __COUNTER__>(acc);
    auto& ws = ::alpaka::declareSharedVar<unsigned[at::warpSize], __COUNTER__>(acc);
    BlockThread const me(acc);
    ALPAKA_ASSERT_ACC(me.threads >= movers * me.lanes);
    unsigned const stretch = at::divide_up_by(size, movers);

    for (unsigned cell = me.rank; cell <= cells; cell += me.threads)
      next[cell] = 0;
    ::alpaka::syncBlockThreads(acc);
    for (unsigned i = me.rank; i < size; i += me.threads)
      ::alpaka::atomicAdd(acc, &next[digitOf(keys[from[i]], byte) * movers + i / stretch + 1], 1, inBlock);
    ::alpaka::syncBlockThreads(acc);
    at::blockPrefixScan(acc, next, cells + 1, ws);

    unsigned const end = at::idx_min((me.warp + 1) * stretch, size);
    for (unsigned first = me.warp * stretch; first < end; first += me.lanes) {
      bool const hasIndex = first + me.lane < end;
      std::uint16_t const index = hasIndex ? from[first + me.lane] : 0;
      unsigned const digit = digitOf(keys[index], byte);
      auto alike = ::alpaka::warp::ballot(acc, hasIndex);
      for (unsigned bit = 1; bit < 256; bit *= 2) {
        auto const withBit = ::alpaka::warp::ballot(acc, (digit & bit) != 0);
        alike &= digit & bit ? withBit : ~withBit;
      }
      int const before = ::alpaka::popcount(acc, alike & ((decltype(alike){1} << me.lane) - 1));
      unsigned start = 0;
      if (hasIndex && before == 0)
        start = ::alpaka::atomicAdd(acc, &next[digit * movers + me.warp], ::alpaka::popcount(acc, alike), inBlock);
      start = ::alpaka::warp::shfl(acc, start, hasIndex ? ::alpaka::ffs(acc, alike) - 1 : 0);
      if (hasIndex)
        to[start + before] = index;
    }
    ::alpaka::syncBlockThreads(acc);
  }

}  // namespace septum::internal::portable

namespace cms::alpakatools {

  /// One block writes the indices of up to 65,535 keys in ascending order. On a GPU it needs 256 threads, and looks
  /// only at the BYTES highest bytes.
  template <::alpaka::concepts::Acc TAcc, class T, int BYTES = sizeof(T)>
  ALPAKA_FN_ACC void radixSort([[maybe_unused]] TAcc const& acc,
                               T const* keys,
                               std::uint16_t* order,
                               [[maybe_unused]] std::uint16_t* work,
                               std::uint32_t size) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8 && BYTES > 0 && BYTES <= int{sizeof(T)});
    ALPAKA_ASSERT_ACC(size <= 0xffff);
    if constexpr (requires_single_thread_per_block_v<TAcc>) {
      std::iota(order, order + size, std::uint16_t{0});
      std::stable_sort(order, order + size, [keys](std::uint16_t a, std::uint16_t b) { return keys[a] < keys[b]; });
    } else {
      std::uint16_t* const sides[] = {order, work};
      ::septum::internal::portable::BlockThread const me(acc);
      for (unsigned i = me.rank; i < size; i += me.threads)
        sides[BYTES % 2][i] = static_cast<std::uint16_t>(i);
      for (int left = BYTES; left > 0; --left)
        ::septum::internal::portable::sortByDigit(acc, keys, int{sizeof(T)} - left, sides[left % 2],
                                                  sides[1 - left % 2], size);
    }
  }

  /// Block b sorts from offsets[b] up to offsets[b + 1]. A null `work` stands for dynamic shared memory.
  template <::alpaka::concepts::Acc TAcc, class T, int BYTES = sizeof(T)>
  ALPAKA_FN_ACC void radixSortMulti(
      TAcc const& acc, T const* keys, std::uint16_t* order, std::uint32_t const* offsets, std::uint16_t* work) {
    Idx const block = ::alpaka::getIdx<::alpaka::Grid, ::alpaka::Blocks>(acc)[0], first = offsets[block];
    std::uint16_t* const ownWork = work ? work + first : ::alpaka::getDynSharedMem<std::uint16_t>(acc);
    radixSort<TAcc, T, BYTES>(acc, keys + first, order + first, ownWork, offsets[block + 1] - first);
  }

}  // namespace cms::alpakatools
