#pragma once

// The events, the addition kernel and the checks, which are the same for jobs and for hand-written loops.

#include <cstdint>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousTest/Clusters/interface/Pixels.h"

namespace septum::gpubench {

  SEPTUM_TABLE(Terms, (float, a), (float, b));
  SEPTUM_TABLE(Sum, (float, value));

  inline constexpr pixels::ClusterCuts cuts{.minCharge = 8000, .maxSize = 12};

  /// Distinct events that lie ready in host memory and are taken in turn, each with the checksum of its right result.
  template <class Row>
  struct Sample {
    struct Event {
      Table<Row> rows;
      std::uint32_t checksum;
    };

    Event const& operator[](std::size_t event) const { return events[event % events.size()]; }

    std::vector<Event> events;
    /// What the rows borrow, if they are not in ordinary memory.
    PinnedBuffer<float> pinned;
  };

  Sample<Terms> makeTerms(std::size_t floats, bool isPinned);
  Sample<pixels::RawHit> makeHits();
  /// Those of the first run.
  Table<pixels::ChipGain> makeGains();

  /// Each throws unless every value is as expected, and in its place.
  void check(TableView<Sum const> sums, std::uint32_t checksum);
  void check(TableView<pixels::Cluster const> clusters, std::uint32_t checksum);

#ifdef __HIPCC__
  __device__ inline void addAll(TableView<Terms const> terms, TableView<Sum> sums) {
    for (auto i : elements(terms.size()))
      sums[i].value = terms[i].a + terms[i].b;
  }

  __device__ inline void spinFor(long long ticks) {
    for (long long const start = clock64(); clock64() - start < ticks;) {
    }
  }
#endif

  /// At the device's highest clock rate, so that a kernel takes no less.
  long long ticksIn(double seconds);
  double wallSeconds();
  /// Of all the process's threads.
  double cpuSeconds();

}  // namespace septum::gpubench
