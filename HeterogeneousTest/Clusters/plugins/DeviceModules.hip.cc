#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousTest/Clusters/interface/DeviceChain.h"
#include "HeterogeneousTest/Clusters/interface/GainRcd.h"

namespace septum::pixels {

  using device::View;

  __global__ void calibrateHits(View<RawHit const> raw, TableView<ChipGain const> gains, View<Hit> hits) {
    for (auto i : elements(raw.size()))
      hits[i] = calibrate(raw[i], gains);
  }

  __global__ void clusterEvents(View<Hit const> hits, View<Cluster> clusters, Node* spare, unsigned* counts) {
    unsigned const event = blockIdx.x;
    int const count = findClusters(hits.event(event), clusters.event(event), spare + hits.offset(event));
    if (threadIdx.x == 0)
      counts[event] = count;
  }

  __global__ void judgeClusters(View<Cluster const> clusters, ClusterCuts cuts, bool* keep) {
    for (auto i : elements(clusters.size()))
      keep[i] = cuts.accepts(clusters[i].charge, clusters[i].size);
  }

  class Calibrator : public device::BatchedProducer {
    void produce(Queue& queue) const override {
      auto const raw = queue.read(raw_);
      queue.launch(calibrateHits, Grid::over(raw), raw, queue.read(gains_), queue.put(hits_, raw));
    }

    Input<RawHit> raw_{this, "src"};
    Constants<Table<ChipGain>, PixelGainRcd> gains_{this};
    Output<Hit> hits_{this};
  };

  class Clusterizer : public device::BatchedProducer {
    void produce(Queue& queue) const override {
      auto const hits = queue.read(hits_);
      auto const found = queue.scratch<Cluster>(hits);
      auto* const spare = queue.scratch<Node>(hits.capacity());
      auto* const counts = queue.scratch<unsigned>(queue.events());
      queue.launch(clusterEvents, {.blocks = queue.events(), .threads = blockSize}, hits, found, spare, counts);
      queue.putFirst(clusters_, found, counts);
    }

    Input<Hit> hits_{this, "src"};
    Output<Cluster> clusters_{this};
  };

  class Selector : public device::BatchedProducer {
  public:
    explicit Selector(edm::ParameterSet const& parameters)
        : cuts_{.minCharge = static_cast<float>(parameters.getParameter<double>("minCharge")),
                .maxSize = parameters.getParameter<int>("maxSize")} {}

  private:
    void produce(Queue& queue) const override {
      auto const clusters = queue.read(clusters_);
      auto* const keep = queue.scratch<bool>(clusters.capacity());
      queue.launch(judgeClusters, Grid::over(clusters), clusters, cuts_, keep);
      queue.putSelected(selected_, clusters, keep);
    }

    ClusterCuts cuts_;
    Input<Cluster> clusters_{this, "src"};
    Output<Cluster> selected_{this};
  };

}  // namespace septum::pixels

DEFINE_FWK_MODULE(septum::pixels::Calibrator);
DEFINE_FWK_MODULE(septum::pixels::Clusterizer);
DEFINE_FWK_MODULE(septum::pixels::Selector);
