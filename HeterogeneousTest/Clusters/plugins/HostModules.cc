#include <atomic>
#include <cstdio>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/ModuleFactory.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "HeterogeneousTest/Clusters/interface/GainRcd.h"
#include "HeterogeneousTest/Clusters/interface/Generator.h"
#include "HeterogeneousTest/Clusters/interface/HostChain.h"

namespace septum::pixels {

  /// Puts from `minHits` to `maxHits` hits, which depend only on the event's id.
  class HitGenerator : public edm::global::EDProducer<> {
  public:
    explicit HitGenerator(edm::ParameterSet const& parameters)
        : minHits_(parameters.getParameter<unsigned>("minHits")),
          maxHits_(parameters.getParameter<unsigned>("maxHits")) {
      if (minHits_ > maxHits_ || maxHits_ > mostHits)
        throw edm::Exception(edm::errors::Configuration)
            << "minHits is " << minHits_ << " and maxHits " << maxHits_ << ", but they must be in order and at most "
            << mostHits << '.';
    }

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      RandomEngine random(event.id().run(), event.id().event());
      unsigned const count = minHits_ + random() % (maxHits_ - minHits_ + 1);
      event.emplace(hits_, generateHits(random, count));
    }

    unsigned minHits_, maxHits_;
    edm::EDPutTokenT<Table<RawHit>> hits_ = produces();
  };

  /// Other gains for each interval, seeded by its first run.
  class GainGenerator : public edm::ESProducer {
  public:
    explicit GainGenerator(edm::ParameterSet const&) { setWhatProduced(this); }

    std::unique_ptr<Table<ChipGain>> produce(PixelGainRcd const& record) {
      return std::make_unique<Table<ChipGain>>(
          generateGains(RandomEngine(record.validityInterval().first().eventID().run())));
    }
  };

  /// Throws unless an event's clusters are, bit for bit, those of HostChain. Prints the totals on stdout.
  class ClusterCheck : public edm::global::EDAnalyzer<edm::StreamCache<HostChain>> {
  public:
    explicit ClusterCheck(edm::ParameterSet const& parameters)
        : hits_(consumes(parameters.getParameter<edm::InputTag>("hits"))),
          clusters_(consumes(parameters.getParameter<edm::InputTag>("clusters"))),
          cuts_{.minCharge = static_cast<float>(parameters.getParameter<double>("minCharge")),
                .maxSize = parameters.getParameter<int>("maxSize")} {}

  private:
    std::unique_ptr<HostChain> beginStream(edm::StreamID) const override { return std::make_unique<HostChain>(); }

    void analyze(edm::StreamID stream, edm::Event const& event, edm::EventSetup const& setup) const override {
      auto const& hits = event.get(hits_);
      auto const& found = event.get(clusters_);
      auto const expected = streamCache(stream)->run(hits, setup.getData(gains_), cuts_);
      if (found.size() != expected.size())
        throw cms::Exception("WrongClusters")
            << "The device found " << found.size() << " clusters and the host " << expected.size() << '.';
      for (std::size_t i = 0; i != found.size(); ++i) {
        Cluster const a = found[i], b = expected[i];
        if (a.module != b.module || a.size != b.size || a.charge != b.charge || a.column != b.column || a.row != b.row)
          throw cms::Exception("WrongClusters")
              << "Cluster " << i << " is " << describe(a) << " on the device, and " << describe(b) << " on the host.";
      }
      ++eventCount_;
      hitCount_ += hits.size();
      clusterCount_ += found.size();
    }

    static std::string describe(Cluster cluster) {
      using std::to_string;
      return to_string(cluster.size) + " hits with " + to_string(cluster.charge) + " electrons at (" +
             to_string(cluster.column) + ", " + to_string(cluster.row) + ") of module " + to_string(cluster.module);
    }

    void endJob() override {
      std::printf("clusters: %zu events, %zu hits, %zu selected clusters, all as on the host\n", eventCount_.load(),
                  hitCount_.load(), clusterCount_.load());
    }

    edm::EDGetTokenT<Table<RawHit>> hits_;
    edm::EDGetTokenT<Table<Cluster>> clusters_;
    edm::ESGetToken<Table<ChipGain>, PixelGainRcd> gains_ = esConsumes();
    ClusterCuts cuts_;
    mutable std::atomic<std::size_t> eventCount_ = 0, hitCount_ = 0, clusterCount_ = 0;
  };

}  // namespace septum::pixels

DEFINE_FWK_MODULE(septum::pixels::HitGenerator);
DEFINE_FWK_EVENTSETUP_MODULE(septum::pixels::GainGenerator);
DEFINE_FWK_MODULE(septum::pixels::ClusterCheck);
