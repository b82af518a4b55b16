#include <algorithm>

#include "DataFormats/Portable/interface/alpaka/PortableCollection.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/ESProducer.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/MakerMacros.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/ModuleFactory.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/global/EDProducer.h"
#include "HeterogeneousCore/AlpakaInterface/interface/moveToDeviceAsync.h"
#include "HeterogeneousTest/AlpakaClusters/plugins/alpaka/Algorithms.h"
#include "HeterogeneousTest/Clusters/interface/GainRcd.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels {

  /// Puts the gains into a layout on the host, which the framework copies to each device.
  class GainProducer : public ESProducer {
  public:
    explicit GainProducer(edm::ParameterSet const& parameters) : ESProducer(parameters) {
      table_ = setWhatProduced(this).consumes();
    }

    std::unique_ptr<PortableHostCollection<Gains>> produce(PixelGainRcd const& record) {
      auto const& table = record.get(table_);
      auto gains = std::make_unique<PortableHostCollection<Gains>>(cms::alpakatools::host(), table.size());
      for (int chip = 0; chip != gains->size(); ++chip)
        gains->view()[chip] = {table[chip].gain, table[chip].pedestal};
      return gains;
    }

  private:
    edm::ESGetToken<septum::Table<septum::pixels::ChipGain>, PixelGainRcd> table_;
  };

  class Calibrator : public global::EDProducer<> {
  public:
    explicit Calibrator(edm::ParameterSet const& parameters)
        : EDProducer(parameters),
          table_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          gains_(esConsumes()),
          hits_(produces()) {}

    void produce(edm::StreamID, device::Event& event, device::EventSetup const& setup) const override {
      auto const& table = event.get(table_);
      auto const from = table.view().columns();
      PortableHostCollection<RawHits> pinned(event.queue(), table.size());
      std::copy_n(from.module, table.size(), pinned->module().data());
      std::copy_n(from.column, table.size(), pinned->column().data());
      std::copy_n(from.row, table.size(), pinned->row().data());
      std::copy_n(from.adc, table.size(), pinned->adc().data());
      auto const raw = cms::alpakatools::moveToDeviceAsync(event.queue(), std::move(pinned));

      PortableCollection<Hits> hits(event.queue(), table.size());
      calibrate(event.queue(), raw.view(), setup.getData(gains_).view(), hits.view());
      event.emplace(hits_, std::move(hits));
    }

  private:
    edm::EDGetTokenT<septum::Table<septum::pixels::RawHit>> const table_;
    device::ESGetToken<PortableCollection<Gains>, PixelGainRcd> const gains_;
    device::EDPutToken<PortableCollection<Hits>> const hits_;
  };

  class Clusterizer : public global::EDProducer<> {
  public:
    explicit Clusterizer(edm::ParameterSet const& parameters)
        : EDProducer(parameters),
          hits_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          clusters_(produces()) {}

    void produce(edm::StreamID, device::Event& event, device::EventSetup const&) const override {
      auto const& hits = event.get(hits_);
      PortableCollection<Clusters> clusters(event.queue(), hits.size());
      findClusters(event.queue(), hits.view(), clusters.view());
      event.emplace(clusters_, std::move(clusters));
    }

  private:
    device::EDGetToken<PortableCollection<Hits>> const hits_;
    device::EDPutToken<PortableCollection<Clusters>> const clusters_;
  };

  class Selector : public global::EDProducer<> {
  public:
    explicit Selector(edm::ParameterSet const& parameters)
        : EDProducer(parameters),
          cuts_{.minCharge = static_cast<float>(parameters.getParameter<double>("minCharge")),
                .maxSize = parameters.getParameter<int>("maxSize")},
          all_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          selected_(produces()) {}

    void produce(edm::StreamID, device::Event& event, device::EventSetup const&) const override {
      auto const& all = event.get(all_);
      PortableCollection<Clusters> selected(event.queue(), all.size());
      select(event.queue(), all.view(), cuts_, selected.view());
      event.emplace(selected_, std::move(selected));
    }

  private:
    septum::pixels::ClusterCuts const cuts_;
    device::EDGetToken<PortableCollection<Clusters>> const all_;
    device::EDPutToken<PortableCollection<Clusters>> const selected_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::portablepixels

DEFINE_FWK_EVENTSETUP_ALPAKA_MODULE(portablepixels::GainProducer);
DEFINE_FWK_ALPAKA_MODULE(portablepixels::Calibrator);
DEFINE_FWK_ALPAKA_MODULE(portablepixels::Clusterizer);
DEFINE_FWK_ALPAKA_MODULE(portablepixels::Selector);
