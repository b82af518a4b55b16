#pragma once

// The threads of a block share a core and an address space. So each shows the first where its part is, and waits while
// that one does the work of all.

#include <hip/hip_runtime.h>

#include <array>
#include <bit>
#include <cstdint>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Types.h"

namespace hipcub::detail {
  /// The threads' parts, by rank.
  template <class Part>
  struct Parts {
    Part& operator[](int rank) const { return *reinterpret_cast<Part*>(addresses[rank]); }

    unsigned long long const* addresses;
    int size;
  };

  /// What every collective class has. Only a GPU needs the storage's content.
  struct Collective {
    struct TempStorage {};

    Collective() = default;
    explicit Collective(TempStorage& storage) : storage_(&storage) {}

  protected:
    void const* storage_ = nullptr;
  };

  inline thread_local std::array<unsigned long long, 1024> partsOfBlock;

  template <int threads>
  struct Block {
    explicit Block(void const* = nullptr) {}

    static int size() { return threads; }
    static int rank() { return static_cast<int>(septum::internal::rankInBlock()); }

    template <class Part, class Work>
    static void together(Part& own, Work work) {
      partsOfBlock[rank()] = reinterpret_cast<std::uintptr_t>(&own);
      __syncthreads();
      if (rank() == 0) {
        work(Parts<Part>{partsOfBlock.data(), threads});
      }
      __syncthreads();
    }
  };

  /// The default width of a logical warp, which is not known while compiling.
  inline constexpr int wholeWarp = 0;

  template <int threads>
  class Warp {
  public:
    explicit Warp(void const* storage) : width_(threads == wholeWarp ? lanesSharing(storage) : threads) {
      if (width_ > warpSize) {
        septum::internal::refuseWidth("a logical warp of hipCUB", width_);
      }
    }

    /// At most.
    static int size() { return threads == wholeWarp ? warpSize : threads; }

    template <class Part, class Work>
    void together(Part& own, Work work) const {
      int const rank = septum::internal::laneId() % width_, first = septum::internal::laneId() - rank;
      auto const lanes = septum::internal::Mask::unchecked(~0ULL >> (64 - width_) << first);
      auto const& offers = septum::internal::meet(lanes.meeting(), reinterpret_cast<std::uintptr_t>(&own));
      if (rank == 0) {
        // A block's last warp may be short.
        work(Parts<Part>{offers.values + first, std::min(width_, std::countr_one(offers.lanes >> first))});
      }
      septum::internal::meet(lanes.meeting(), 0);
    }

  private:
    /// HIPCUB_WARP_THREADS is a constant and warpSize is not, so they may differ, and a program may count its warps by
    /// either. It shows by which, since it must give each a storage of its own.
    static int lanesSharing(void const* storage) {
      constexpr int half = HIPCUB_WARP_THREADS;
      if (warpSize == half) {
        return half;
      }
      auto const all = septum::internal::Mask::unchecked(~0ULL);
      auto const& offers = septum::internal::meet(all.meeting(), reinterpret_cast<std::uintptr_t>(storage));
      bool const hasBothHalves = (offers.lanes & (offers.lanes >> half) & 1) != 0;
      bool const differByHalf = offers.values[0] == offers.values[1] && offers.values[0] != offers.values[half];
      return hasBothHalves && !differByHalf ? warpSize : half;
    }

    int width_;
  };
}  // namespace hipcub::detail
