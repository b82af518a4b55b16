// Makes the files of `septum bench -f io`, and does its jobs in compiled RDataFrame.

#include <TFile.h>
#include <TH1D.h>
#include <TROOT.h>

#include <ROOT/RDataFrame.hxx>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "HeterogeneousCore/Analysis/interface/FourVector.h"
#include "HeterogeneousTest/IoBenchmark/test/MuonFiles.h"

namespace {
  using ROOT::RVecF, ROOT::RVecI;

  /// The arithmetic of HeterogeneousTest/Dimuon, in double precision as there.
  double massOfPair(RVecF const& pt, RVecF const& eta, RVecF const& phi, RVecF const& mass) {
    auto const muon = [&](int i) {
      return septum::analysis::FourVector::fromPtEtaPhiMass<double, double>(pt[i], eta[i], phi[i], mass[i]);
    };
    return (muon(0) + muon(1)).mass();
  }

  void dimuon(std::string const& input, std::string const& output) {
    ROOT::RDataFrame events{"Events", input};
    auto count = events.Count();
    auto histogram = events
                         .Filter([](RVecI const& charge) { return charge.size() == 2 && charge[0] * charge[1] < 0; },
                                 {"Muon_charge"})
                         .Define("mass", massOfPair, {"Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass"})
                         .Histo1D<double>({"mass", "", 3000, 0., 300.}, "mass");
    TFile file{output.c_str(), "RECREATE"};
    histogram->Write();
    std::printf("dimuon: %llu events, %.0f pairs, mean mass %.2f GeV\n", *count, histogram->GetEntries(),
                histogram->GetMean());
  }

  void skim(std::string const& input, std::string const& output) {
    ROOT::RDF::RSnapshotOptions options;
    options.fOutputFormat = ROOT::RDF::ESnapshotOutputFormat::kRNTuple;
    // PoolOutputModule's default.
    options.fCompressionAlgorithm = ROOT::RCompressionSetting::EAlgorithm::kZSTD;
    options.fCompressionLevel = 4;
    ROOT::RDataFrame{"Events", input}
        .Filter([](std::uint32_t muons) { return muons == 2; }, {"nMuon"})
        .Snapshot("Events", output, {"nMuon", "Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass", "Muon_charge"}, options);
  }
}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> const words(argv + 1, argv + argc);
  if (words.size() == 4 && (words[0] == "TTree" || words[0] == "RNTuple")) {
    writeMuons(words[1], words[0] == "TTree", std::stoull(words[2]), std::stoul(words[3]));
  } else if (words.size() == 4 && (words[0] == "dimuon" || words[0] == "skim")) {
    if (auto const threads = std::stoul(words[3]); threads > 1)
      ROOT::EnableImplicitMT(threads);
    // As in a job: the mean then covers the masses past the last bin.
    TH1::StatOverflows();
    (words[0] == "dimuon" ? dimuon : skim)(words[1], words[2]);
  } else {
    std::fputs(
        "Usage: septumIoPeer TTree|RNTuple FILE EVENTS OTHER_COLUMNS\n"
        "       septumIoPeer dimuon|skim INPUT OUTPUT THREADS\n",
        stderr);
    return 2;
  }
  return 0;
} catch (std::exception const& error) {
  std::fprintf(stderr, "septumIoPeer: %s\n", error.what());
  return 1;
}
