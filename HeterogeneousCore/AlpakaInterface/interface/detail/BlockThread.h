#pragma once

#include <cstddef>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace septum::internal::portable {

  /// A thread's place in its block, as if that had one dimension.
  struct BlockThread {
    template <class TAcc>
    ALPAKA_FN_ACC explicit BlockThread(TAcc const& acc) : lanes(::alpaka::warp::getSize(acc)) {
      auto const index = ::alpaka::getIdx<::alpaka::Block, ::alpaka::Threads>(acc);
      auto const extent = ::alpaka::getWorkDiv<::alpaka::Block, ::alpaka::Threads>(acc);
      for (std::size_t d = 0; d != ::alpaka::Dim<TAcc>::value; ++d)
        rank = rank * extent[d] + index[d];
      threads = extent.prod();
      lane = rank % lanes;
      warp = rank / lanes;
      warps = (threads + lanes - 1) / lanes;
    }

    unsigned lanes, rank = 0, threads, lane, warp, warps;
  };

}  // namespace septum::internal::portable
