#pragma once

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"
#include "HeterogeneousTest/AlpakaClusters/plugins/Layouts.h"
#include "HeterogeneousTest/Clusters/interface/Pixels.h"

// Each queues a kernel, and returns. An output has as many rows as the input.
namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels {

  using namespace ::portablepixels;

  void calibrate(Queue& queue, RawHits::ConstView raw, Gains::ConstView gains, Hits::View hits);
  void findClusters(Queue& queue, Hits::ConstView hits, Clusters::View clusters);
  void select(Queue& queue, Clusters::ConstView all, septum::pixels::ClusterCuts cuts, Clusters::View selected);

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels
