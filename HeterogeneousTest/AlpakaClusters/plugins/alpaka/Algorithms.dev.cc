#include "HeterogeneousTest/AlpakaClusters/plugins/alpaka/Algorithms.h"

#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"
#include "HeterogeneousCore/AlpakaInterface/interface/prefixScan.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels {

  using namespace cms::alpakatools;

  constexpr int blockSize = 256, widestWarp = 64;

  /// The block calls `emit(i, place)` for each `i` below `size` that `keep` accepts, with places that count up as `i`
  /// does. Returns how many there are.
  template <class Keep, class Emit>
  ALPAKA_FN_ACC int keepInOrder(Acc1D const& acc, int size, Keep keep, Emit emit) {
    int const threads = alpaka::getWorkDiv<alpaka::Block, alpaka::Threads>(acc)[0];
    int const thread = alpaka::getIdx<alpaka::Block, alpaka::Threads>(acc)[0];
    int const share = (size + threads - 1) / threads, first = thread * share, end = std::min(first + share, size);
    auto& ends = alpaka::declareSharedVar<int[blockSize], __COUNTER__>(acc);
    ends[thread] = 0;
    for (int i = first; i < end; ++i)
      ends[thread] += keep(i) ? 1 : 0;
    alpaka::syncBlockThreads(acc);
    blockPrefixScan(acc, ends, threads, alpaka::declareSharedVar<int[widestWarp], __COUNTER__>(acc));
    int place = thread == 0 ? 0 : ends[thread - 1];
    for (int i = first; i < end; ++i)
      if (keep(i))
        emit(i, place++);
    return ends[threads - 1];
  }

  /// The rows past the count are stored and compared too, so they need values.
  ALPAKA_FN_ACC inline void setCount(Acc1D const& acc, Clusters::View& clusters, int count) {
    int const threads = alpaka::getWorkDiv<alpaka::Block, alpaka::Threads>(acc)[0];
    int const thread = alpaka::getIdx<alpaka::Block, alpaka::Threads>(acc)[0];
    auto const clear = [=](auto column) {
      for (std::size_t i = count + thread; i < column.size(); i += threads)
        column[i] = 0;
    };
    clear(clusters.module());
    clear(clusters.size());
    clear(clusters.charge());
    clear(clusters.column());
    clear(clusters.row());
    if (once_per_block(acc))
      clusters.count() = count;
  }

  struct CalibrateKernel {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc,
                                  RawHits::ConstView raw,
                                  Gains::ConstView gains,
                                  Hits::View hits) const {
      for (int const i : uniform_elements(acc, raw.metadata().size())) {
        septum::pixels::RawHit const hit{raw[i].module(), raw[i].column(), raw[i].row(), raw[i].adc()};
        auto const chip = gains[septum::pixels::chipOf(hit)];
        int const charge = static_cast<int>((static_cast<float>(hit.adc) - chip.pedestal()) * chip.gain());
        hits[i] = {hit.module * nextModule + hit.column * nextColumn + hit.row,
                   charge < septum::pixels::hitThreshold ? 0 : charge};
      }
    }
  };

  /// One block makes a forest whose trees are clusters. A root is its own parent, and the first hit of its cluster.
  struct ClusterKernel {
    static constexpr int sharedHits = 4096;

    /// `spare` serves an event that is too large for shared memory.
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, Hits::ConstView hits, Clusters::View clusters, int* spare) const {
      int const size = hits.metadata().size();
      int const* const pixels = hits.pixel().data();
      int const* const charges = hits.charge().data();
      auto& shared = alpaka::declareSharedVar<int[sharedHits], __COUNTER__>(acc);
      int* const parents = size <= sharedHits ? shared : spare;
      for (int const i : independent_group_elements(acc, size))
        parents[i] = i;
      alpaka::syncBlockThreads(acc);
      // Of a pixel's eight neighbours, four come before it: one in its own column, and three in the last.
      for (int const i : independent_group_elements(acc, size)) {
        for (int other = i - 1; other >= 0 && pixels[i] - pixels[other] <= nextColumn + 1; --other) {
          int const distance = pixels[i] - pixels[other];
          if (((distance == 1) | (distance >= nextColumn - 1)) & (charges[i] != 0) & (charges[other] != 0))
            join(acc, parents, i, other);
        }
      }
      alpaka::syncBlockThreads(acc);
      for (int const i : independent_group_elements(acc, size))
        alpaka::atomicExch(acc, parents + i, rootOf(acc, parents, i), alpaka::hierarchy::Threads{});
      alpaka::syncBlockThreads(acc);
      auto const isRoot = [=](int i) { return (parents[i] == i) & (charges[i] != 0); };
      auto const emit = [&](int root, int place) { sumUp(pixels, charges, parents, size, root, clusters[place]); };
      setCount(acc, clusters, keepInOrder(acc, size, isRoot, emit));
    }

    /// Other threads join trees meanwhile, so parents are read atomically too.
    ALPAKA_FN_ACC static int rootOf(Acc1D const& acc, int* parents, int hit) {
      auto const up = [&](int from) { return alpaka::atomicOr(acc, parents + from, 0, alpaka::hierarchy::Threads{}); };
      // Two steps at a time nearly always arrive at once, which a CPU can predict.
      do
        hit = up(up(hit));
      while (up(hit) != hit);
      return hit;
    }

    ALPAKA_FN_ACC static void join(Acc1D const& acc, int* parents, int a, int b) {
      do {
        int const first = rootOf(acc, parents, a), second = rootOf(acc, parents, b);
        a = std::max(first, second);
        b = std::min(first, second);
      } while (alpaka::atomicCas(acc, parents + a, a, b, alpaka::hierarchy::Threads{}) != a);
    }

    ALPAKA_FN_ACC static void sumUp(int const* pixels,
                                    int const* charges,
                                    int const* parents,
                                    int hits,
                                    int root,
                                    Clusters::View::element cluster) {
      int size = 0, lastColumn = pixels[root] / nextColumn;
      long long charge = 0, columnSum = 0, rowSum = 0;
      for (int i = root; i != hits && pixels[i] / nextColumn <= lastColumn + 1; ++i) {
        int const isMember = parents[i] == root ? 1 : 0, column = pixels[i] / nextColumn;
        long long const weight = isMember * charges[i];
        lastColumn += isMember * (column - lastColumn);
        size += isMember;
        charge += weight;
        columnSum += weight * (column % (nextModule / nextColumn));
        rowSum += weight * (pixels[i] % nextColumn);
      }
      auto const mean = [charge](long long sum) {
        return static_cast<float>(static_cast<double>(sum) / static_cast<double>(charge));
      };
      cluster = {static_cast<std::uint16_t>(pixels[root] / nextModule), size, static_cast<float>(charge),
                 mean(columnSum), mean(rowSum)};
    }
  };

  struct SelectKernel {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc,
                                  Clusters::ConstView all,
                                  septum::pixels::ClusterCuts cuts,
                                  Clusters::View selected) const {
      auto const passes = [&](int i) { return cuts.accepts(all[i].charge(), all[i].size()); };
      setCount(acc, selected,
               keepInOrder(acc, all.count(), passes, [&](int i, int place) { selected[place] = all[i]; }));
    }
  };

  void calibrate(Queue& queue, RawHits::ConstView raw, Gains::ConstView gains, Hits::View hits) {
    if (int const size = raw.metadata().size(); size != 0)
      alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(divide_up_by(size, blockSize), blockSize), CalibrateKernel(), raw,
                          gains, hits);
  }

  void findClusters(Queue& queue, Hits::ConstView hits, Clusters::View clusters) {
    auto spare = make_device_buffer<int[]>(queue, hits.metadata().size());
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, blockSize), ClusterKernel(), hits, clusters, spare.data());
  }

  void select(Queue& queue, Clusters::ConstView all, septum::pixels::ClusterCuts cuts, Clusters::View selected) {
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, blockSize), SelectKernel(), all, cuts, selected);
  }

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels
