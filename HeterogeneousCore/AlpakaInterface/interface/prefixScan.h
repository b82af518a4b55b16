#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "HeterogeneousCore/AlpakaInterface/interface/detail/BlockThread.h"
#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"
#include "HeterogeneousCore/AlpakaInterface/interface/warpsize.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"

// Every scan is an inclusive sum, and its output may be its input.
namespace septum::internal::portable {

  template <class TAcc, class T>
  ALPAKA_FN_ACC T sumUpToLane(TAcc const& acc, int lane, T value) {
    for (int distance = 1; distance < ::alpaka::warp::getSize(acc); distance *= 2)
      if (T const lower = ::alpaka::warp::shfl_up(acc, value, distance); lane >= distance)
        value += lower;
    return value;
  }

  template <class T>
  ALPAKA_FN_HOST_ACC void scanInOneThread(T const* in, T* out, std::size_t size, T sum = 0) {
    for (std::size_t i = 0; i < size; ++i)
      out[i] = sum += in[i];
  }

}  // namespace septum::internal::portable

namespace cms::alpakatools {

  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_ACC void warpPrefixScan(
      TAcc const& acc, std::int32_t lane, T const* in, T* out, std::uint32_t i, bool active = true) {
    T const sum = ::septum::internal::portable::sumUpToLane(acc, lane, active ? in[i] : T(0));
    if (active)
      out[i] = sum;
  }

  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_ACC void warpPrefixScan(TAcc const& acc, std::int32_t lane, T* inOut, std::uint32_t i, bool active = true) {
    warpPrefixScan(acc, lane, inOut, inOut, i, active);
  }

  /// The whole block calls it. On a GPU, `ws` is shared memory with an element for each lane of a warp.
  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_ACC void blockPrefixScan([[maybe_unused]] TAcc const& acc,
                                     T const* in,
                                     T* out,
                                     std::int32_t size,
                                     [[maybe_unused]] std::type_identity_t<T>* ws = nullptr) {
    namespace portable = ::septum::internal::portable;
    Idx const count = size > 0 ? size : 0;
    if constexpr (requires_single_thread_per_block_v<TAcc>) {
      portable::scanInOneThread(in, out, count);
    } else {
      ALPAKA_ASSERT_ACC(ws != nullptr);
      portable::BlockThread const me(acc);
      T before = 0;
      Idx first = 0;
      do {
        Idx const i = first + me.rank;
        T const inWarp = portable::sumUpToLane(acc, me.lane, i < count ? in[i] : T(0));
        if (me.lane == me.lanes - 1 || me.rank == me.threads - 1)
          ws[me.warp] = inWarp;
        ::alpaka::syncBlockThreads(acc);
        if (me.warp == 0)
          warpPrefixScan(acc, me.lane, ws, me.lane, me.lane < me.warps);
        ::alpaka::syncBlockThreads(acc);
        if (i < count)
          out[i] = before + (me.warp == 0 ? T(0) : ws[me.warp - 1]) + inWarp;
        before += ws[me.warps - 1];
        ::alpaka::syncBlockThreads(acc);
        first += me.threads;
      } while (first < count);
    }
  }

  template <::alpaka::concepts::Acc TAcc, class T>
  ALPAKA_FN_ACC void blockPrefixScan(TAcc const& acc,
                                     T* inOut,
                                     std::int32_t size,
                                     std::type_identity_t<T>* ws = nullptr) {
    blockPrefixScan(acc, inOut, inOut, size, ws);
  }

  /// The grid is at least `size` wide, and `*endedBlocks` starts at 0.
  template <class T>
  struct multiBlockPrefixScan {
    template <::alpaka::concepts::Acc TAcc>
    ALPAKA_FN_ACC void operator()(TAcc const& acc,
                                  T const* in,
                                  T* out,
                                  std::uint32_t size,
                                  [[maybe_unused]] std::int32_t blocks,
                                  std::int32_t* endedBlocks,
                                  std::size_t /*warpSize*/) const {
      Idx const width = ::alpaka::getWorkDiv<::alpaka::Block, ::alpaka::Elems>(acc)[0];
      Idx const launched = ::alpaka::getWorkDiv<::alpaka::Grid, ::alpaka::Blocks>(acc)[0];
      ALPAKA_ASSERT_ACC(divide_up_by(size, width) <= idx_min(launched, blocks));
      Idx const first = idx_min(::alpaka::getIdx<::alpaka::Grid, ::alpaka::Blocks>(acc)[0] * width, size);
      Idx const count = idx_min(width, size - first);

      if constexpr (requires_single_thread_per_block_v<TAcc>) {
        // The blocks run in their order.
        ::septum::internal::portable::scanInOneThread(in + first, out + first, count,
                                                      first == 0 ? T(0) : out[first - 1]);
        ++*endedBlocks;
      } else {
        auto& ws = ::alpaka::declareSharedVar<T[alpakatools::warpSize], __COUNTER__>(acc);
        blockPrefixScan(acc, in + first, out + first, count, ws);
        ::alpaka::mem_fence(acc, ::alpaka::memory_scope::Device{});
        ::alpaka::syncBlockThreads(acc);
        bool const isLast = once_per_block(acc) && Idx(::alpaka::atomicAdd(acc, endedBlocks, 1)) == launched - 1;
        if (::alpaka::syncBlockThreadsPredicate<::alpaka::BlockOr>(acc, isLast) && size > width)
          addEarlierBlocks(acc, out, size, width, ws);
      }
    }

  private:
    template <class TAcc>
    ALPAKA_FN_ACC static void addEarlierBlocks(TAcc const& acc, T* out, Idx size, Idx width, T* ws) {
      ::alpaka::mem_fence(acc, ::alpaka::memory_scope::Device{});
      T* const sums = ::alpaka::getDynSharedMem<T>(acc);
      Idx const earlierBlocks = (size - 1) / width;
      for (Idx const block : independent_group_elements(acc, earlierBlocks))
        sums[block] = out[(block + 1) * width - 1];
      ::alpaka::syncBlockThreads(acc);
      blockPrefixScan(acc, sums, earlierBlocks, ws);
      for (Idx const i : independent_group_elements(acc, width, size))
        out[i] += sums[i / width - 1];
    }
  };

  /// Throws if `multiBlockPrefixScan<T>` would need more shared memory than the device has. The CPU needs none.
  template <::alpaka::concepts::Acc TAcc, class T = std::uint32_t>
  void checkSharedMemoryPrefixScan(std::size_t size, std::size_t blocks, ::alpaka::Dev<TAcc> const& device) {
    std::size_t const needed = (blocks + ::alpaka::getPreferredWarpSize(device)) * sizeof(T);
    std::size_t const present = ::alpaka::getAccDevProps<TAcc>(device).m_sharedMemSizeBytes;
    if (!requires_single_thread_per_block_v<TAcc> && needed > present)
      throw ::cms::Exception("SharedMemoryLimitExceeded")
          << "multiBlockPrefixScan needs " << needed << " bytes of shared memory for " << size << " values in "
          << blocks << " blocks, and the device has " << present << ". Use iterativePrefixScan.";
  }

  inline constexpr std::uint32_t iterativePrefixScanThreads = 1024;

}  // namespace cms::alpakatools

template <class T, class TAcc>
struct alpaka::trait::BlockSharedMemDynSizeBytes<cms::alpakatools::multiBlockPrefixScan<T>, TAcc> {
  template <class TVec, class... Rest>
  static std::size_t getBlockSharedMemDynSizeBytes(cms::alpakatools::multiBlockPrefixScan<T> const&,
                                                   TVec const&,
                                                   TVec const&,
                                                   T const*,
                                                   T const*,
                                                   std::uint32_t,
                                                   std::int32_t blocks,
                                                   Rest const&...) {
    return cms::alpakatools::requires_single_thread_per_block_v<TAcc> ? 0 : blocks * sizeof(T);
  }
};

namespace septum::internal::portable {

  /// A level's blocks are the next level's values.
  struct ScanLevels {
    std::uint32_t nLevels = 0;
    std::vector<std::uint32_t> levelSize, levelBlocks;
  };

  /// Each block scans its own `tile` values, and writes their total to `sums`, if that is given.
  struct ScanTiles {
    template <class TAcc, class T>
    ALPAKA_FN_ACC void operator()(
        TAcc const& acc, T const* in, T* out, std::uint32_t size, std::uint32_t tile, T* sums) const {
      std::uint32_t const block = ::alpaka::getIdx<::alpaka::Grid, ::alpaka::Blocks>(acc)[0], first = block * tile;
      std::uint32_t const count = ::cms::alpakatools::idx_min(tile, size - first);
      auto& ws = ::alpaka::declareSharedVar<T[::cms::alpakatools::warpSize], __COUNTER__>(acc);
      ::cms::alpakatools::blockPrefixScan(acc, in + first, out + first, count, ws);
      if (sums && ::alpaka::oncePerBlock(acc))
        sums[block] = out[first + count - 1];
    }
  };

  struct AddEarlierTiles {
    template <class TAcc, class T>
    ALPAKA_FN_ACC void operator()(
        TAcc const& acc, T* out, std::uint32_t size, std::uint32_t tile, T const* sums) const {
      for (std::uint32_t const i : ::alpaka::uniformElements(acc, tile, size))
        out[i] += sums[i / tile - 1];
    }
  };

}  // namespace septum::internal::portable

namespace cms::alpakatools {

  inline ::septum::internal::portable::ScanLevels makePrefixScanLevelPlan(std::uint32_t size) {
    ::septum::internal::portable::ScanLevels plan;
    for (; size > 0; ++plan.nLevels) {
      plan.levelSize.push_back(size);
      plan.levelBlocks.push_back(divide_up_by(size, iterativePrefixScanThreads));
      size = plan.levelBlocks.back() > 1 ? plan.levelBlocks.back() : 0;
    }
    return plan;
  }

  /// Called on the host, with the device's memory.
  template <::alpaka::concepts::Acc TAcc, ::alpaka::concepts::Queue TQueue, class T>
  void iterativePrefixScan(TQueue& queue, T const* in, T* out, std::uint32_t size) {
    namespace portable = ::septum::internal::portable;
    if (size > std::uint32_t{1} << 30)
      throw ::cms::Exception("InvalidArgument") << "iterativePrefixScan takes up to 2^30 values, not " << size << '.';
    if (size == 0)
      return;
    Idx const tile = requires_single_thread_per_block_v<TAcc> ? size : iterativePrefixScanThreads;
    Idx const tiles = divide_up_by(size, tile);
    auto const workDiv = make_workdiv<TAcc>(tiles, 256);
    if (tiles == 1)
      return ::alpaka::exec<TAcc>(queue, workDiv, portable::ScanTiles{}, in, out, size, tile, static_cast<T*>(nullptr));
    auto sums = make_device_buffer<T[]>(queue, tiles);
    ::alpaka::exec<TAcc>(queue, workDiv, portable::ScanTiles{}, in, out, size, tile, sums.data());
    iterativePrefixScan<TAcc>(queue, sums.data(), sums.data(), tiles);
    ::alpaka::exec<TAcc>(queue, workDiv, portable::AddEarlierTiles{}, out, size, tile, sums.data());
  }

  template <::alpaka::concepts::Acc TAcc, ::alpaka::concepts::Queue TQueue, class T>
  void iterativePrefixScan(T const* in, T* out, std::uint32_t size, TQueue& queue) {
    iterativePrefixScan<TAcc>(queue, in, out, size);
  }

}  // namespace cms::alpakatools
