#pragma once

// The threads of a block share a core and an address space. So each shows the first where its part is, and waits while
// that one does the work of all.

#include <hip/hip_runtime.h>

#include <array>
#include <bit>
#include <cstdint>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Types.h"

namespace hipcub::detail {
  /// The threads' parts, by rank.
  template <class Part>
  struct Parts {
    Part& operator[](int rank) const { return *reinterpret_cast<Part*>(addresses[rank]); }

    unsigned long long const* addresses;
    int size;
  };

  /// What every collective class has. Only a GPU needs the storage.
  struct Collective {
    struct TempStorage {};

    Collective() = default;
    explicit Collective(TempStorage&) {}
  };

  inline thread_local std::array<unsigned long long, 1024> partsOfBlock;

  template <int threads>
  struct Block {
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
  struct Warp {
    static int size() { return threads == wholeWarp ? warpSize : threads; }
    static int rank() { return septum::internal::laneId() % size(); }

    template <class Part, class Work>
    static void together(Part& own, Work work) {
      int const first = septum::internal::laneId() - rank();
      auto const lanes = septum::internal::Mask::unchecked(~0ULL >> (64 - size()) << first);
      auto const& offers = septum::internal::meet(lanes.meeting(), reinterpret_cast<std::uintptr_t>(&own));
      if (rank() == 0) {
        // A block's last warp may be short.
        work(Parts<Part>{offers.values + first, std::min(size(), std::countr_one(offers.lanes >> first))});
      }
      septum::internal::meet(lanes.meeting(), 0);
    }
  };
}  // namespace hipcub::detail
