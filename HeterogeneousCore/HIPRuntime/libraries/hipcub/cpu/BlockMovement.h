#pragma once

// A tile's items are blocked if each thread has consecutive ones, and striped if consecutive threads have.

#include <climits>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Group.h"

namespace hipcub {
  namespace detail {
    /// Where a thread's item lies in its tile.
    template <int threads, int items>
    int placeOf(bool isStriped, int rank, int item) {
      return isStriped ? item * threads + rank : rank * items + item;
    }

    template <int threads, class Input, class T, int items, class... Filler>
    void loadTile(bool isStriped, int rank, Input tile, T (&own)[items], int valid = INT_MAX, Filler... filler) {
      for (int item = 0; item < items; ++item) {
        if (int const place = placeOf<threads, items>(isStriped, rank, item); place < valid) {
          own[item] = tile[place];
        } else {
          ((own[item] = filler), ...);
        }
      }
    }

    template <int threads, class Output, class T, int items>
    void storeTile(bool isStriped, int rank, Output tile, T (&own)[items], int valid = INT_MAX) {
      for (int item = 0; item < items; ++item) {
        if (int const place = placeOf<threads, items>(isStriped, rank, item); place < valid) {
          tile[place] = own[item];
        }
      }
    }
  }  // namespace detail

  // After the thread's items may come the number of valid ones, and for a load the value of the others.
  void LoadDirectBlocked(int rank, auto tile, auto& own, auto... rest) {
    detail::loadTile<0>(false, rank, tile, own, rest...);
  }
  void StoreDirectBlocked(int rank, auto tile, auto& own, auto... rest) {
    detail::storeTile<0>(false, rank, tile, own, rest...);
  }
  template <int threads>
  void LoadDirectStriped(int rank, auto tile, auto& own, auto... rest) {
    detail::loadTile<threads>(true, rank, tile, own, rest...);
  }
  template <int threads>
  void StoreDirectStriped(int rank, auto tile, auto& own, auto... rest) {
    detail::storeTile<threads>(true, rank, tile, own, rest...);
  }

  enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
  };
  enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
  };

  template <class T, int x, int items, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1, int z = 1, int = 0>
  class BlockLoad : public detail::Collective {
  public:
    using Collective::Collective;

    void Load(auto tile, T (&own)[items], auto... rest) {
      detail::loadTile<x * y * z>(algorithm == BLOCK_LOAD_STRIPED, detail::Block<x>::rank(), tile, own, rest...);
      // A GPU transposes behind a barrier, which programs count on when they change a tile in place.
      if constexpr (algorithm == BLOCK_LOAD_TRANSPOSE) {
        __syncthreads();
      }
    }
  };

  template <class T,
            int x,
            int items,
            BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT,
            int y = 1,
            int z = 1,
            int = 0>
  class BlockStore : public detail::Collective {
  public:
    using Collective::Collective;

    void Store(auto tile, T (&own)[items], int valid = INT_MAX) {
      if constexpr (algorithm == BLOCK_STORE_TRANSPOSE) {
        __syncthreads();
      }
      detail::storeTile<x * y * z>(algorithm == BLOCK_STORE_STRIPED, detail::Block<x>::rank(), tile, own, valid);
    }
  };

  template <class T, int x, int items, bool = false, int y = 1, int z = 1, int = 0>
  class BlockExchange : public detail::Collective {
    static constexpr int threads = x * y * z;
    using Group = detail::Block<threads>;
    using Items = T[items];

  public:
    using Collective::Collective;

    void BlockedToStriped(Items& input, Items& output) { scatter(input, output, true, ownPlaces(false)); }
    void StripedToBlocked(Items& input, Items& output) { scatter(input, output, false, ownPlaces(true)); }
    template <class Rank>
    void ScatterToBlocked(Items& input, Items& output, Rank (&ranks)[items]) {
      scatter(input, output, false, [&](int item) { return ranks[item]; });
    }
    template <class Rank>
    void ScatterToStriped(Items& input, Items& output, Rank (&ranks)[items]) {
      scatter(input, output, true, [&](int item) { return ranks[item]; });
    }

    void BlockedToStriped(Items& own) { BlockedToStriped(own, own); }
    void StripedToBlocked(Items& own) { StripedToBlocked(own, own); }
    void ScatterToBlocked(Items& own, auto& ranks) { ScatterToBlocked(own, own, ranks); }
    void ScatterToStriped(Items& own, auto& ranks) { ScatterToStriped(own, own, ranks); }

  private:
    static auto ownPlaces(bool isStriped) {
      return [isStriped, rank = Group::rank()](int item) {
        return detail::placeOf<threads, items>(isStriped, rank, item);
      };
    }

    template <class Places>
    static void scatter(Items& input, Items& output, bool toStriped, Places places) {
      struct Part {
        T *input, *output;
        Places places;
      } own{input, output, places};
      Group::together(own, [&](detail::Parts<Part> parts) {
        std::vector<T> tile(size_t{threads} * items);
        for (int rank = 0; rank < threads; ++rank) {
          for (int item = 0; item < items; ++item) {
            tile[parts[rank].places(item)] = parts[rank].input[item];
          }
        }
        for (int rank = 0; rank < threads; ++rank) {
          for (int item = 0; item < items; ++item) {
            parts[rank].output[item] = tile[detail::placeOf<threads, items>(toStriped, rank, item)];
          }
        }
      });
    }
  };

  enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

  template <class T,
            int x,
            int items,
            int bins,
            BlockHistogramAlgorithm = BLOCK_HISTO_SORT,
            int y = 1,
            int z = 1,
            int = 0>
  class BlockHistogram : public detail::Collective {
  public:
    using Collective::Collective;

    void InitHistogram(auto* counts) {
      for (int bin = detail::Block<x>::rank(); bin < bins; bin += x * y * z) {
        counts[bin] = 0;
      }
    }
    void Composite(T (&own)[items], auto* counts) {
      __syncthreads();
      for (T const& sample : own) {
        __atomic_fetch_add(&counts[sample], 1, __ATOMIC_RELAXED);
      }
      __syncthreads();
    }
    void Histogram(T (&own)[items], auto* counts) {
      InitHistogram(counts);
      Composite(own, counts);
    }
  };
}  // namespace hipcub
