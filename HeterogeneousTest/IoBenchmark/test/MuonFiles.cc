#include "HeterogeneousTest/IoBenchmark/test/MuonFiles.h"

#include <TFile.h>
#include <TTree.h>

#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleWriter.hxx>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <random>
#include <vector>

namespace {
  constexpr std::array floatColumns{"Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass"};

  /// As in NanoAOD, most other columns are trigger flags.
  constexpr bool isFlag(unsigned column) { return column % 10 != 0; }
  std::string nameOf(unsigned column) { return (isFlag(column) ? "Flag" : "Value") + std::to_string(column); }

  class MuonEvent {
  public:
    /// The vectors never move, so a tree can point into them.
    explicit MuonEvent(unsigned others) : flags(new bool[others]), values(others) {
      for (auto& column : floats)
        column.reserve(mostMuons);
      charge.reserve(mostMuons);
    }

    void draw() {
      count = counts_(random_);
      for (auto& column : floats)
        column.clear();
      charge.clear();
      for (unsigned muon = 0; muon != count; ++muon) {
        floats[0].push_back(3 - 15 * std::log(1 - flat()));
        floats[1].push_back(2.4F * (2 * flat() - 1));
        floats[2].push_back(std::numbers::pi_v<float> * (2 * flat() - 1));
        floats[3].push_back(0.10566F);
        charge.push_back(muon != 0 && flat() < 0.75F ? -charge.back() : flat() < 0.5F ? -1 : 1);
      }
      for (unsigned column = 0; column != values.size(); ++column) {
        auto const bits = otherRandom_();
        flags[column] = bits % 64 == 0;
        values[column] = static_cast<float>(bits % 1024) / 8;
      }
    }

    std::uint32_t count = 0;
    std::array<std::vector<float>, floatColumns.size()> floats;
    std::vector<std::int32_t> charge;
    std::unique_ptr<bool[]> flags;
    std::vector<float> values;

  private:
    static constexpr std::size_t mostMuons = 6;
    float flat() { return static_cast<float>(random_() >> 8) / (1 << 24); }

    // NOLINTBEGIN(cert-msc*): every run measures the same events
    std::mt19937 random_{1};
    std::minstd_rand otherRandom_{1};
    // NOLINTEND(cert-msc*)
    /// About as in collisions that were recorded for two muons: 55% of events have two, and the mean is 2.4.
    std::discrete_distribution<std::uint32_t> counts_{2, 10, 55, 19, 9, 3, 2};
  };

  void writeTree(std::string const& path, std::uint64_t events, MuonEvent& event) {
    TFile file{path.c_str(), "RECREATE"};
    TTree tree{"Events", ""};
    tree.Branch("nMuon", &event.count);
    for (std::size_t i = 0; i != floatColumns.size(); ++i)
      tree.Branch(floatColumns[i], event.floats[i].data(), (floatColumns[i] + std::string("[nMuon]/F")).c_str());
    tree.Branch("Muon_charge", event.charge.data(), "Muon_charge[nMuon]/I");
    for (unsigned column = 0; column != event.values.size(); ++column)
      if (isFlag(column))
        tree.Branch(nameOf(column).c_str(), &event.flags[column]);
      else
        tree.Branch(nameOf(column).c_str(), &event.values[column]);
    for (std::uint64_t entry = 0; entry != events; ++entry) {
      event.draw();
      tree.Fill();
    }
    file.Write();
  }

  void writeNTuple(std::string const& path, std::uint64_t events, MuonEvent& event) {
    auto model = ROOT::RNTupleModel::CreateBare();
    std::vector<std::pair<std::string, void*>> addresses;
    auto const add = [&](std::string const& name, char const* type, void* address) {
      model->AddField(ROOT::RFieldBase::Create(name, type).Unwrap());
      addresses.emplace_back(name, address);
    };
    add("nMuon", "std::uint32_t", &event.count);
    for (std::size_t i = 0; i != floatColumns.size(); ++i)
      add(floatColumns[i], "std::vector<float>", &event.floats[i]);
    add("Muon_charge", "std::vector<std::int32_t>", &event.charge);
    for (unsigned column = 0; column != event.values.size(); ++column)
      if (isFlag(column))
        add(nameOf(column), "bool", &event.flags[column]);
      else
        add(nameOf(column), "float", &event.values[column]);
    // As large as a TTree's. RDataFrame shares out whole clusters, and the default would leave it too few.
    ROOT::RNTupleWriteOptions options;
    options.SetApproxZippedClusterSize(30'000'000);
    auto const writer = ROOT::RNTupleWriter::Recreate(std::move(model), "Events", path, options);
    auto const entry = writer->GetModel().CreateBareEntry();
    for (auto const& [name, address] : addresses)
      entry->BindRawPtr(name, address);
    for (std::uint64_t number = 0; number != events; ++number) {
      event.draw();
      writer->Fill(*entry);
    }
  }
}  // namespace

void writeMuons(std::string const& path, bool isTree, std::uint64_t events, unsigned others) {
  MuonEvent event{others};
  (isTree ? writeTree : writeNTuple)(path, events, event);
}
