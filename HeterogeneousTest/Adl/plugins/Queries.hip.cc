// The eight queries of the ADL benchmarks. Each is a kernel and a module. MET is a table of one row for each event.

#include "HeterogeneousCore/Analysis/interface/Analysis.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"
#include "HeterogeneousTest/Adl/plugins/Tables.h"

namespace adl {

  using namespace septum::analysis;
  using septum::elements, septum::Histogram;
  using septum::device::BatchedAnalyzer, septum::device::HistogramView, septum::device::View;

  __global__ void fillPt(View<Pt const> objects, HistogramView<1> histogram) {
    for (auto i : elements(objects.size()))
      histogram.fill(objects[i].pt);
  }

  class Query1 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillPt, Grid::over(queue.events()), queue.read(met_), {queue, histogram_});
    }

    Input<Pt> met_{this, "met"};
    Histogram<1> histogram_{"/adl/q1", {100, 0, 200, "MET (GeV)"}};
  };

  class Query2 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      auto const jets = queue.read(jets_);
      queue.launch(fillPt, Grid::over(jets), jets, {queue, histogram_});
    }

    Input<Pt> jets_{this, "jets"};
    Histogram<1> histogram_{"/adl/q2", {100, 15, 60, "Jet pT (GeV)"}};
  };

  __global__ void fillCentralPt(View<PtEta const> jets, HistogramView<1> histogram) {
    for (auto i : elements(jets.size()))
      if (fabsf(jets[i].eta) < 1)
        histogram.fill(jets[i].pt);
  }

  class Query3 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      auto const jets = queue.read(jets_);
      queue.launch(fillCentralPt, Grid::over(jets), jets, {queue, histogram_});
    }

    Input<PtEta> jets_{this, "jets"};
    Histogram<1> histogram_{"/adl/q3", {100, 15, 60, "Central jet pT (GeV)"}};
  };

  __global__ void fillMetWithJets(View<Pt const> met, View<Pt const> jets, HistogramView<1> histogram) {
    for (auto e : elements(met.events()))
      if (countIf(jets.event(e), [](auto jet) { return jet.pt > 40; }) >= 2)
        histogram.fill(met[e].pt);
  }

  class Query4 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillMetWithJets, Grid::over(queue.events()), queue.read(met_), queue.read(jets_),
                   {queue, histogram_});
    }

    Input<Pt> met_{this, "met"}, jets_{this, "jets"};
    Histogram<1> histogram_{"/adl/q4", {100, 0, 200, "MET with two hard jets (GeV)"}};
  };

  __global__ void fillMetWithZ(View<Pt const> met, View<Lepton const> allMuons, HistogramView<1> histogram) {
    for (auto e : elements(met.events())) {
      auto const muons = allMuons.event(e);
      auto const isZ = [&](IndexPair pair) {
        auto const a = muons[pair.first], b = muons[pair.second];
        double const mass = a.charge != b.charge ? invariantMass(a, b) : 0;
        return mass >= 60 && mass <= 120;
      };
      if (anyOf(pairs(muons), isZ))
        histogram.fill(met[e].pt);
    }
  }

  class Query5 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillMetWithZ, Grid::over(queue.events()), queue.read(met_), queue.read(muons_), {queue, histogram_});
    }

    Input<Pt> met_{this, "met"};
    Input<Lepton> muons_{this, "muons"};
    Histogram<1> histogram_{"/adl/q5", {100, 0, 200, "MET with a Z candidate (GeV)"}};
  };

  __global__ void fillTrijet(View<Jet const> allJets, HistogramView<1> pt, HistogramView<1> btag) {
    for (auto e : elements(allJets.events())) {
      auto const jets = allJets.event(e);
      if (jets.size() < 3)
        continue;
      auto const vectors = fourVectors(jets);
      if (auto const top = vectors.nearestInMass(triples(jets), 172.5)) {
        pt.fill(vectors.sum(*top).pt());
        btag.fill(fmaxf(jets[top->first].btag, fmaxf(jets[top->second].btag, jets[top->third].btag)));
      }
    }
  }

  class Query6 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillTrijet, Grid::over(queue.events()), queue.read(jets_), {queue, pt_}, {queue, btag_});
    }

    Input<Jet> jets_{this, "jets"};
    Histogram<1> pt_{"/adl/q6_pt", {100, 15, 40, "Trijet pT (GeV)"}};
    Histogram<1> btag_{"/adl/q6_btag", {100, 0, 1, "Highest b-tag of the trijet"}};
  };

  using Directions = View<PtEtaPhi const>;

  __global__ void fillCleanSum(Directions jets, Directions electrons, Directions muons, HistogramView<1> histogram) {
    for (auto e : elements(jets.events())) {
      auto const leptons = joined(electrons.event(e), muons.event(e));
      auto const isClean = [&](auto jet) {
        return jet.pt > 30 && !anyOf(leptons, [&](auto lepton) { return lepton.pt > 10 && deltaR(jet, lepton) < 0.4; });
      };
      if (double const sum = sumOf(where(jets.event(e), isClean), [](auto jet) { return jet.pt; }); sum > 0)
        histogram.fill(sum);
    }
  }

  class Query7 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillCleanSum, Grid::over(queue.events()), queue.read(jets_), queue.read(electrons_),
                   queue.read(muons_), {queue, histogram_});
    }

    Input<PtEtaPhi> jets_{this, "jets"}, electrons_{this, "electrons"}, muons_{this, "muons"};
    Histogram<1> histogram_{"/adl/q7", {100, 15, 200, "Sum of the pT of isolated jets (GeV)"}};
  };

  __global__ void fillTransverseMass(View<PtPhi const> met,
                                     View<Lepton const> electrons,
                                     View<Lepton const> muons,
                                     HistogramView<1> histogram) {
    for (auto e : elements(met.events())) {
      auto const leptons = joined(electrons.event(e), muons.event(e));
      if (leptons.size() < 3)
        continue;
      auto const mayBeZ = [&](IndexPair pair) {
        auto const [a, b] = pair;
        return leptons.isInFirst(a) == leptons.isInFirst(b) && leptons[a].charge != leptons[b].charge;
      };
      auto const z = fourVectors(leptons).nearestInMass(where(pairs(leptons), mayBeZ), 91.2);
      auto const others = where(indices(leptons), [&](auto i) { return z && !z->has(i); });
      if (auto const hardest = maxBy(others, [&](auto i) { return leptons[i].pt; }))
        histogram.fill(transverseMass(met[e], leptons[*hardest]));
    }
  }

  class Query8 : public BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(fillTransverseMass, Grid::over(queue.events()), queue.read(met_), queue.read(electrons_),
                   queue.read(muons_), {queue, histogram_});
    }

    Input<PtPhi> met_{this, "met"};
    Input<Lepton> electrons_{this, "electrons"}, muons_{this, "muons"};
    Histogram<1> histogram_{"/adl/q8", {100, 0, 200, "Transverse mass (GeV)"}};
  };

}  // namespace adl

DEFINE_FWK_MODULE(adl::Query1);
DEFINE_FWK_MODULE(adl::Query2);
DEFINE_FWK_MODULE(adl::Query3);
DEFINE_FWK_MODULE(adl::Query4);
DEFINE_FWK_MODULE(adl::Query5);
DEFINE_FWK_MODULE(adl::Query6);
DEFINE_FWK_MODULE(adl::Query7);
DEFINE_FWK_MODULE(adl::Query8);
