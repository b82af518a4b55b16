// The modules that read the trijet's pT. Each comes twice: for a host producer's float, and for the device's table.
#include <array>
#include <cstdint>
#include <iostream>
#include <memory>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDFilter.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "HeterogeneousTest/RealData/test/Tables.h"

namespace realdata {

  inline float ptOf(float pt) { return pt; }
  inline float ptOf(septum::Table<Trijet> const& trijets) { return trijets[0].pt; }

  class Histogram {
  public:
    void fill(float pt) { ++counts_[binOf(pt)]; }

    void add(Histogram const& other) {
      for (int bin = 0; bin < bins; ++bin)
        counts_[bin] += other.counts_[bin];
    }

    void print() const {
      std::cout << "histogram:";
      for (auto const count : counts_)
        std::cout << ' ' << count;
      std::cout << '\n' << std::flush;
    }

  private:
    std::array<std::uint64_t, bins> counts_{};
  };

  template <class Product>
  class StreamHistograms : public edm::global::EDAnalyzer<edm::StreamCache<Histogram>> {
  public:
    explicit StreamHistograms(edm::ParameterSet const& parameters)
        : trijet_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    std::unique_ptr<Histogram> beginStream(edm::StreamID) const override { return std::make_unique<Histogram>(); }

    void analyze(edm::StreamID stream, edm::Event const& event, edm::EventSetup const&) const override {
      streamCache(stream)->fill(ptOf(event.get(trijet_)));
    }

    // Streams end one after another.
    void endStream(edm::StreamID stream) const override { total_.add(*streamCache(stream)); }

    void endJob() override { total_.print(); }

    edm::EDGetTokenT<Product> trijet_;
    mutable Histogram total_;
  };

  template <class Product>
  class OneHistogram : public edm::one::EDAnalyzer<> {
  public:
    explicit OneHistogram(edm::ParameterSet const& parameters)
        : trijet_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      histogram_.fill(ptOf(event.get(trijet_)));
    }

    void endJob() override { histogram_.print(); }

    edm::EDGetTokenT<Product> trijet_;
    Histogram histogram_;
  };

  template <class Product>
  class PtFilter : public edm::global::EDFilter<> {
  public:
    explicit PtFilter(edm::ParameterSet const& parameters)
        : trijet_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          minPt_(parameters.getParameter<double>("minPt")) {}

  private:
    bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      return ptOf(event.get(trijet_)) >= minPt_;
    }

    edm::EDGetTokenT<Product> trijet_;
    double minPt_;
  };

  using StreamHistogramsOfFloat = StreamHistograms<float>;
  using StreamHistogramsOfTable = StreamHistograms<septum::Table<Trijet>>;
  using OneHistogramOfFloat = OneHistogram<float>;
  using OneHistogramOfTable = OneHistogram<septum::Table<Trijet>>;
  using PtFilterOfFloat = PtFilter<float>;
  using PtFilterOfTable = PtFilter<septum::Table<Trijet>>;

}  // namespace realdata

DEFINE_FWK_MODULE(realdata::StreamHistogramsOfFloat);
DEFINE_FWK_MODULE(realdata::StreamHistogramsOfTable);
DEFINE_FWK_MODULE(realdata::OneHistogramOfFloat);
DEFINE_FWK_MODULE(realdata::OneHistogramOfTable);
DEFINE_FWK_MODULE(realdata::PtFilterOfFloat);
DEFINE_FWK_MODULE(realdata::PtFilterOfTable);
