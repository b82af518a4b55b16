#include "FWCore/DataSets/interface/DataSet.h"
#include "HeterogeneousCore/Analysis/interface/Analysis.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"

namespace zmumu {
  using namespace septum::analysis;
  using septum::elements, septum::EventWeight, septum::device::HistogramView, septum::device::View;

  SEPTUM_TABLE(Muon, (float, pt), (float, eta), (float, phi), (float, mass), (int, charge));
  SEPTUM_TABLE(Boson, (double, mass), (double, pt));

  struct MuonCuts {
    float scale, ptMin, etaMax;
  };

  __global__ void scaleAndMark(View<Muon const> muons, MuonCuts cuts, View<Muon> scaled, bool* keep) {
    for (auto i : elements(muons.size())) {
      Muon muon = muons[i];
      muon.pt *= cuts.scale;
      scaled[i] = muon;
      keep[i] = muon.pt > cuts.ptMin && std::abs(muon.eta) < cuts.etaMax;
    }
  }

  __global__ void findBosons(View<Muon const> allMuons, View<Boson> bosons, unsigned* counts) {
    for (auto e : elements(allMuons.events())) {
      auto const muons = allMuons.event(e);
      auto const vectors = fourVectors(muons);
      auto const isNeutral = [&](IndexPair pair) { return muons[pair.first].charge != muons[pair.second].charge; };
      auto const offPeak = [&](IndexPair pair) { return std::abs(vectors.sum(pair).mass() - 91.2); };
      auto const best = minBy(where(pairs(muons), isNeutral), offPeak);
      counts[e] = best && best.key < 20 ? 1 : 0;
      if (best)
        bosons[e] = Boson{vectors.sum(*best).mass(), vectors.sum(*best).pt()};
    }
  }

  template <class Row>
  __global__ void hasRows(View<Row const> rows, unsigned least, bool* accepted) {
    for (auto e : elements(rows.events()))
      accepted[e] = rows.size(e) >= least;
  }

  __global__ void fill(View<Boson const> bosons,
                       View<EventWeight const> weights,
                       HistogramView<1> mass,
                       HistogramView<1> pt) {
    for (auto e : elements(bosons.events())) {
      for (Boson const boson : bosons.event(e)) {
        mass.fill(boson.mass, weights[e].weight);
        pt.fill(boson.pt, weights[e].weight);
      }
    }
  }
}  // namespace zmumu

using namespace zmumu;

/// Scales the momenta of simulated muons, and puts the hard and central ones.
class ZmumuMuons : public septum::device::BatchedProducer {
public:
  explicit ZmumuMuons(edm::ParameterSet const& parameters)
      : cuts_{static_cast<float>(parameters.getParameter<double>("scale")),
              static_cast<float>(parameters.getParameter<double>("ptMin")),
              static_cast<float>(parameters.getParameter<double>("etaMax"))} {}

private:
  void produce(Queue& queue) const override {
    auto cuts = cuts_;
    if (septum::currentDataSet().isData)
      cuts.scale = 1;
    auto const muons = queue.read(all_);
    auto const scaled = queue.scratch<Muon>(muons);
    auto* const keep = queue.scratch<bool>(muons.capacity());
    queue.launch(scaleAndMark, Grid::over(muons), muons, cuts, scaled, keep);
    queue.putSelected(good_, scaled, keep);
  }

  MuonCuts cuts_;
  Input<Muon> all_{this, "src"};
  Output<Muon> good_{this};
};

/// Puts the pair of opposite muons whose mass is nearest the Z's, if it is within 20 GeV.
class ZmumuBosons : public septum::device::BatchedProducer {
  void produce(Queue& queue) const override {
    auto const found = queue.scratch<Boson>(queue.rowsPerEvent(1));
    auto* const counts = queue.scratch<unsigned>(queue.events());
    queue.launch(findBosons, Grid::over(queue.events()), queue.read(muons_), found, counts);
    queue.putFirst(bosons_, found, counts);
  }

  Input<Muon> muons_{this, "src"};
  Output<Boson> bosons_{this};
};

template <class Row, unsigned least>
class ZmumuCount : public septum::device::BatchedFilter {
  void filter(Queue& queue, bool* accepted) const override {
    queue.launch(hasRows<Row>, Grid::over(queue.events()), queue.read(rows_), least, accepted);
  }

  Input<Row> rows_{this, "src"};
};

using ZmumuTwoMuons = ZmumuCount<Muon, 2>;
using ZmumuOneBoson = ZmumuCount<Boson, 1>;

class ZmumuHistograms : public septum::device::BatchedAnalyzer {
  void analyze(Queue& queue) const override {
    queue.launch(fill, Grid::over(queue.events()), queue.read(bosons_), queue.read(weights_),
                 HistogramView(queue, mass_), HistogramView(queue, pt_));
  }

  Input<Boson> bosons_{this, "src"};
  Input<EventWeight> weights_{this, edm::InputTag("source", "DataSet")};
  septum::Histogram<1> mass_{"mass", {20, 71.2, 111.2, "Mass of the muon pair (GeV)"}};
  septum::Histogram<1> pt_{"pt", {20, 0, 100, "pT of the muon pair (GeV)"}};
};

DEFINE_FWK_MODULE(ZmumuMuons);
DEFINE_FWK_MODULE(ZmumuBosons);
DEFINE_FWK_MODULE(ZmumuTwoMuons);
DEFINE_FWK_MODULE(ZmumuOneBoson);
DEFINE_FWK_MODULE(ZmumuHistograms);
