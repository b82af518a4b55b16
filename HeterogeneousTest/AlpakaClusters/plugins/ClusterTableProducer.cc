#include "DataFormats/Portable/interface/PortableHostCollection.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "HeterogeneousTest/AlpakaClusters/plugins/Layouts.h"
#include "HeterogeneousTest/Clusters/interface/Pixels.h"

namespace portablepixels {

  /// An ordinary module, which gives the clusters the form that the checks of the other chain read.
  class ClusterTableProducer : public edm::global::EDProducer<> {
  public:
    explicit ClusterTableProducer(edm::ParameterSet const& parameters)
        : clusters_(consumes(parameters.getParameter<edm::InputTag>("src"))), table_(produces()) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      auto const& clusters = event.get(clusters_).const_view();
      septum::Table<septum::pixels::Cluster> table(clusters.count());
      for (int i = 0; i != clusters.count(); ++i) {
        auto const each = clusters[i];
        table[i] = septum::pixels::Cluster{each.module(), each.size(), each.charge(), each.column(), each.row()};
      }
      event.emplace(table_, std::move(table));
    }

    edm::EDGetTokenT<PortableHostCollection<Clusters>> clusters_;
    edm::EDPutTokenT<septum::Table<septum::pixels::Cluster>> table_;
  };

}  // namespace portablepixels

DEFINE_FWK_MODULE(portablepixels::ClusterTableProducer);
