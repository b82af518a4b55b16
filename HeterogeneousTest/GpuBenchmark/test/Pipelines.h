#pragma once

// The parts of the hand-written loops, which use HIP and no framework.

#include <memory>

#include "HeterogeneousTest/GpuBenchmark/test/Samples.h"

namespace septum::gpubench {

  /// Each thread keeps `pipelines` pieces of work in flight, of `events` each.
  struct Pattern {
    unsigned pipelines, events;
    /// Whether they are gathered with the non-temporal stores that a job uses.
    bool pastCache = false;
  };

  /// A stream and its buffers. One thread uses it, for one piece of work at a time.
  class Pipeline {
  public:
    virtual ~Pipeline() = default;
    /// Queues the work of its number of events, from the sample's event `first` on.
    virtual void submit(std::size_t first) = 0;
    /// Waits for it, and checks each event's result.
    virtual void finish() = 0;
  };

  /// With `isMapped` nothing is copied to or from the device: the kernel works on pinned host memory.
  std::unique_ptr<Pipeline> additionPipeline(Sample<Terms> const& sample, Pattern pattern, bool isMapped);
  std::unique_ptr<Pipeline> clusterPipeline(Sample<pixels::RawHit> const& sample, Pattern pattern);
  /// The plain implementation, with no device.
  std::unique_ptr<Pipeline> hostClusterPipeline(Sample<pixels::RawHit> const& sample);
  /// Only an event's copies in and out, side by side on two streams. The sample must be pinned.
  std::unique_ptr<Pipeline> copyPipeline(Sample<Terms> const& sample);
  /// A kernel that takes so long, and a wait that sleeps.
  std::unique_ptr<Pipeline> waitingPipeline(double seconds);

}  // namespace septum::gpubench
