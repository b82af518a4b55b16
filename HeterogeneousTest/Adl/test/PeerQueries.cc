// RDataFrame at its best: nothing is compiled at run time, cheap filters come first, and plain loops allocate nothing.
// The arithmetic is Septum's own, so that the times compare the frameworks.

#include <TFile.h>
#include <TH1D.h>

#include <ROOT/RDataFrame.hxx>
#include <cmath>
#include <vector>

#include "HeterogeneousCore/Analysis/interface/Analysis.h"
#include "HeterogeneousTest/Adl/test/Peer.h"

namespace {
  using ROOT::RVecF, ROOT::RVecI;
  using septum::analysis::FourVector;
  using Floats = RVecF const&;
  using Histograms = std::vector<ROOT::RDF::RResultPtr<TH1D>>;

  struct Direction {
    float pt, eta, phi;
  };

  FourVector vectorAt(std::size_t i, Floats pt, Floats eta, Floats phi, Floats mass) {
    return FourVector::fromPtEtaPhiMass(pt[i], eta[i], phi[i], mass[i]);
  }

  RVecF centralPt(Floats pt, Floats eta) {
    RVecF central;
    for (std::size_t i = 0; i != pt.size(); ++i)
      if (std::abs(eta[i]) < 1)
        central.push_back(pt[i]);
    return central;
  }

  bool hasTwoHardJets(Floats pt) {
    return std::count_if(pt.begin(), pt.end(), [](float each) { return each > 40; }) >= 2;
  }

  bool hasZ(Floats pt, Floats eta, Floats phi, Floats mass, RVecI const& charge) {
    for (std::size_t i = 0; i != pt.size(); ++i)
      for (std::size_t j = i + 1; j != pt.size(); ++j)
        if (charge[i] != charge[j]) {
          double const both = (vectorAt(i, pt, eta, phi, mass) + vectorAt(j, pt, eta, phi, mass)).mass();
          if (both >= 60 && both <= 120)
            return true;
        }
    return false;
  }

  struct Trijet {
    double pt = 0;
    float btag = 0;
  };

  Trijet bestTrijet(Floats pt, Floats eta, Floats phi, Floats mass, Floats btag) {
    thread_local std::vector<FourVector> room;
    room.clear();
    for (std::size_t i = 0; i != pt.size(); ++i)
      room.push_back(vectorAt(i, pt, eta, phi, mass));
    FourVector const* const jets = room.data();
    double least = INFINITY;
    std::size_t a = 0, b = 0, c = 0;
    for (std::size_t i = 0; i != pt.size(); ++i)
      for (std::size_t j = i + 1; j != pt.size(); ++j) {
        FourVector const pair = jets[i] + jets[j];
        for (std::size_t k = j + 1; k != pt.size(); ++k)
          if (double const distance = std::abs((pair + jets[k]).mass() - 172.5); distance < least)
            least = distance, a = i, b = j, c = k;
      }
    return {(jets[a] + jets[b] + jets[c]).pt(), std::max({btag[a], btag[b], btag[c]})};
  }

  bool hasLeptonNear(Direction jet, Floats pt, Floats eta, Floats phi) {
    for (std::size_t i = 0; i != pt.size(); ++i)
      if (pt[i] > 10 && septum::analysis::deltaR(jet, Direction{pt[i], eta[i], phi[i]}) < 0.4)
        return true;
    return false;
  }

  double cleanSum(Floats pt,
                  Floats eta,
                  Floats phi,
                  Floats ePt,
                  Floats eEta,
                  Floats ePhi,
                  Floats muPt,
                  Floats muEta,
                  Floats muPhi) {
    double sum = 0;
    for (std::size_t i = 0; i != pt.size(); ++i)
      if (Direction const jet{pt[i], eta[i], phi[i]};
          jet.pt > 30 && !hasLeptonNear(jet, ePt, eEta, ePhi) && !hasLeptonNear(jet, muPt, muEta, muPhi))
        sum += jet.pt;
    return sum;
  }

  /// Negative if there is no pair.
  double transverseMassBesideZ(float met,
                               float metPhi,
                               Floats ePt,
                               Floats eEta,
                               Floats ePhi,
                               Floats eMass,
                               RVecI const& eCharge,
                               Floats muPt,
                               Floats muEta,
                               Floats muPhi,
                               Floats muMass,
                               RVecI const& muCharge) {
    double least = INFINITY;
    float const *first = nullptr, *second = nullptr;  // a lepton is known by the address of its pT
    auto const findZ = [&](Floats pt, Floats eta, Floats phi, Floats mass, RVecI const& charge) {
      for (std::size_t i = 0; i != pt.size(); ++i)
        for (std::size_t j = i + 1; j != pt.size(); ++j)
          if (charge[i] != charge[j]) {
            double const both = (vectorAt(i, pt, eta, phi, mass) + vectorAt(j, pt, eta, phi, mass)).mass();
            if (std::abs(both - 91.2) < least)
              least = std::abs(both - 91.2), first = &pt[i], second = &pt[j];
          }
    };
    findZ(ePt, eEta, ePhi, eMass, eCharge);
    findZ(muPt, muEta, muPhi, muMass, muCharge);
    if (!first)
      return -1;
    Direction hardest{};
    auto const findHardest = [&](Floats pt, Floats phi) {
      for (std::size_t i = 0; i != pt.size(); ++i)
        if (pt[i] > hardest.pt && &pt[i] != first && &pt[i] != second)
          hardest = {pt[i], 0, phi[i]};
    };
    findHardest(ePt, ePhi);
    findHardest(muPt, muPhi);
    return septum::analysis::transverseMass(Direction{met, 0, metPhi}, hardest);
  }

  Histograms book(char query, ROOT::RDataFrame& events) {
    switch (query) {
      case '1':
        return {events.Histo1D<float>({"q1", "", 100, 0, 200}, "MET_pt")};
      case '2':
        return {events.Histo1D<RVecF>({"q2", "", 100, 15, 60}, "Jet_pt")};
      case '3':
        return {events.Define("pt", centralPt, {"Jet_pt", "Jet_eta"}).Histo1D<RVecF>({"q3", "", 100, 15, 60}, "pt")};
      case '4':
        return {events.Filter(hasTwoHardJets, {"Jet_pt"}).Histo1D<float>({"q4", "", 100, 0, 200}, "MET_pt")};
      case '5':
        return {events.Filter([](RVecI const& charge) { return charge.size() >= 2; }, {"Muon_charge"})
                    .Filter(hasZ, {"Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass", "Muon_charge"})
                    .Histo1D<float>({"q5", "", 100, 0, 200}, "MET_pt")};
      case '6': {
        auto trijets = events.Filter([](Floats pt) { return pt.size() >= 3; }, {"Jet_pt"})
                           .Define("trijet", bestTrijet, {"Jet_pt", "Jet_eta", "Jet_phi", "Jet_mass", "Jet_btag"})
                           .Define("pt", [](Trijet const& trijet) { return trijet.pt; }, {"trijet"})
                           .Define("btag", [](Trijet const& trijet) { return trijet.btag; }, {"trijet"});
        return {trijets.Histo1D<double>({"q6_pt", "", 100, 15, 40}, "pt"),
                trijets.Histo1D<float>({"q6_btag", "", 100, 0, 1}, "btag")};
      }
      case '7':
        return {
            events
                .Filter(
                    [](Floats pt) { return std::any_of(pt.begin(), pt.end(), [](float each) { return each > 30; }); },
                    {"Jet_pt"})
                .Define("sum", cleanSum,
                        {"Jet_pt", "Jet_eta", "Jet_phi", "Electron_pt", "Electron_eta", "Electron_phi", "Muon_pt",
                         "Muon_eta", "Muon_phi"})
                .Filter([](double sum) { return sum > 0; }, {"sum"})
                .Histo1D<double>({"q7", "", 100, 15, 200}, "sum")};
      default:
        return {events
                    .Filter([](RVecI const& e, RVecI const& mu) { return e.size() + mu.size() >= 3; },
                            {"Electron_charge", "Muon_charge"})
                    .Define("mass", transverseMassBesideZ,
                            {"MET_pt", "MET_phi", "Electron_pt", "Electron_eta", "Electron_phi", "Electron_mass",
                             "Electron_charge", "Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass", "Muon_charge"})
                    .Filter([](double mass) { return mass >= 0; }, {"mass"})
                    .Histo1D<double>({"q8", "", 100, 0, 200}, "mass")};
    }
  }
}  // namespace

void adlpeer::runQueries(std::string const& queries, std::string const& input, std::string const& output) {
  ROOT::RDataFrame events{"Events", input};
  Histograms histograms;
  for (char const query : queries)
    for (auto const& histogram : book(query, events))
      histograms.push_back(histogram);
  TFile file{output.c_str(), "RECREATE"};
  TDirectory* const folder = file.mkdir("adl");
  for (auto& histogram : histograms)
    folder->WriteTObject(histogram.GetPtr());
}
