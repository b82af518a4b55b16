#pragma once

// Calibration and clustering as device functions. All threads of a block call keepInOrder and findClusters together.

#include <hip/hip_runtime.h>

#include "HeterogeneousTest/Clusters/interface/Pixels.h"

namespace septum::pixels {

  inline constexpr int blockSize = 256;

  __device__ inline Hit calibrate(RawHit raw, TableView<ChipGain const> const& gains) {
    ChipGain const chip = gains[chipOf(raw)];
    int const charge = static_cast<int>((static_cast<float>(raw.adc) - chip.pedestal) * chip.gain);
    return {.module = raw.module, .column = raw.column, .row = raw.row, .charge = charge < hitThreshold ? 0 : charge};
  }

  /// Calls `emit(i, place)` for each `i` below `size` that `keep` accepts, where places count up from 0 as `i` does.
  /// Returns how many there are.
  template <class Keep, class Emit>
  __device__ int keepInOrder(int size, Keep keep, Emit emit) {
    constexpr int groupSize = 16, groups = blockSize / groupSize;
    __shared__ int ofThread[blockSize], ofGroup[groups];
    int const thread = static_cast<int>(threadIdx.x), share = (size + blockSize - 1) / blockSize;
    int const first = thread * share, end = min(first + share, size);
    int kept = 0;
    for (int i = first; i < end; ++i)
      kept += keep(i) ? 1 : 0;
    ofThread[thread] = kept;
    __syncthreads();
    int place = 0, total = 0;
    for (int other = thread - thread % groupSize; other != thread; ++other)
      place += ofThread[other];
    if (thread % groupSize == groupSize - 1)
      ofGroup[thread / groupSize] = place + kept;
    __syncthreads();
    for (int group = 0; group != groups; ++group) {
      place += group < thread / groupSize ? ofGroup[group] : 0;
      total += ofGroup[group];
    }
    for (int i = first; i < end; ++i)
      if (keep(i))
        emit(i, place++);
    return total;
  }

  /// A hit in a forest whose trees are clusters. A root is its own parent, and the first hit of its cluster.
  struct Node {
    static constexpr int ignored = -1, nextColumn = 1 << 9, nextModule = 1 << 18;
    /// Grows in the order of the hits. Its gaps keep the edges of columns and of modules from touching.
    int pixel;
    int parent;
  };

  /// Other threads join trees meanwhile, so parents are read atomically too.
  __device__ inline void join(Node* nodes, int a, int b) {
    auto const rootOf = [nodes](int hit) {
      for (int parent = 0; (parent = atomicOr(&nodes[hit].parent, 0)) != hit;)
        hit = parent;
      return hit;
    };
    do {
      int const first = rootOf(a), second = rootOf(b);
      a = max(first, second);
      b = min(first, second);
    } while (a != b && atomicCAS(&nodes[a].parent, a, b) != a);
  }

  __device__ inline Cluster sumUp(TableView<Hit const> const& hits, Node const* nodes, int root) {
    int size = 0, lastColumn = nodes[root].pixel / Node::nextColumn;
    long long charge = 0, columnSum = 0, rowSum = 0;
    for (int i = root; i != static_cast<int>(hits.size()) && nodes[i].pixel / Node::nextColumn <= lastColumn + 1; ++i) {
      int ancestor = i;
      while (ancestor > root && nodes[ancestor].parent != ancestor)
        ancestor = nodes[ancestor].parent;
      if (ancestor != root)
        continue;
      long long const weight = hits[i].charge;
      lastColumn = nodes[i].pixel / Node::nextColumn;
      ++size;
      charge += weight;
      columnSum += weight * (lastColumn % (Node::nextModule / Node::nextColumn));
      rowSum += weight * (nodes[i].pixel % Node::nextColumn);
    }
    auto const mean = [charge](long long sum) {
      return static_cast<float>(static_cast<double>(sum) / static_cast<double>(charge));
    };
    return {.module = hits[root].module,
            .size = size,
            .charge = static_cast<float>(charge),
            .column = mean(columnSum),
            .row = mean(rowSum)};
  }

  /// Returns the number of clusters. `clusters` and `spare` have room for an element a hit; `spare` serves an event
  /// that is too large for shared memory.
  __device__ inline int findClusters(TableView<Hit const> hits, TableView<Cluster> clusters, Node* spare) {
    constexpr int sharedNodes = 4096;
    __shared__ Node shared[sharedNodes];
    int const size = static_cast<int>(hits.size()), thread = static_cast<int>(threadIdx.x);
    Node* const nodes = size <= sharedNodes ? shared : spare;
    for (int i = thread; i < size; i += blockSize) {
      Hit const hit = hits[i];
      nodes[i] = {.pixel = hit.module * Node::nextModule + hit.column * Node::nextColumn + hit.row,
                  .parent = hit.charge == 0 ? Node::ignored : i};
    }
    __syncthreads();
    // Of a pixel's eight neighbours, four come before it: one in its own column, and three in the last.
    for (int i = thread; i < size; i += blockSize) {
      for (int other = i - 1; other >= 0 && nodes[i].pixel - nodes[other].pixel <= Node::nextColumn + 1; --other) {
        int const distance = nodes[i].pixel - nodes[other].pixel;
        if ((distance == 1 || distance >= Node::nextColumn - 1) && hits[i].charge != 0 && hits[other].charge != 0)
          join(nodes, i, other);
      }
    }
    __syncthreads();
    return keepInOrder(
        size, [&](int i) { return nodes[i].parent == i; },
        [&](int i, int place) { clusters[place] = sumUp(hits, nodes, i); });
  }

}  // namespace septum::pixels
