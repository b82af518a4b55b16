#include <TGraph.h>
#include <TH1F.h>
#include <TTree.h>

#include <csignal>
#include <iostream>
#include <vector>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"

/// Uses the TFileService in the ways that analyzers do, and misbehaves as its parameter `fault` says.
class TestBooker : public edm::one::EDAnalyzer<edm::one::SharedResources, edm::one::WatchRuns> {
public:
  explicit TestBooker(edm::ParameterSet const& parameters) : fault_(parameters.getParameter<std::string>("fault")) {
    usesResource(TFileService::kSharedResource);
    events_ = files_->make<TH1F>("events", "", 10, 0., 10.);
  }

  ~TestBooker() override {
    if (fault_ != "close") {
      std::cout << "entries at destruction: " << events_->GetEntries() << '\n';
    }
  }

  void beginJob() override {
    tree_ = files_->make<TTree>();
    tree_->SetName("tree");
    // As NanoAOD does: baskets of arrays are then written without offsets.
    ROOT::TIOFeatures features;
    features.Set(ROOT::Experimental::EIOFeatures::kGenerateOffsetMap);
    tree_->SetIOFeatures(features);
    constexpr int smallBasket = 256;
    tree_->Branch("size", &size_, "size/I", smallBasket);
    tree_->Branch("array", array_, "array[size]/D", smallBasket);
    tree_->Branch("floats", &floats_, smallBasket);
    tree_->Branch("flags", &flags_, smallBasket);
    files_->mkdir("a/b").mkdir("c", "third").make<TH1F>("deep", "", 1, 0., 1.);
    files_->make<TGraph>(2)->SetName("graph");
  }

  void beginRun(edm::Run const&, edm::EventSetup const&) override { files_->make<TH1F>("run", "", 1, 0., 1.); }
  void endRun(edm::Run const&, edm::EventSetup const&) override {}

  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    auto const number = event.id().event();
    events_->Fill(1.);
    files_->getObject<TH1>("deep", "a/b/c")->Fill(0.5);
    size_ = static_cast<int>(number % 7 % 3);
    array_[0] = array_[1] = static_cast<double>(number);
    floats_.assign(size_, static_cast<float>(number));
    flags_.assign(size_, number % 2 == 0);
    tree_->Fill();
    if (number == 50 && fault_ == "event") {
      throw cms::Exception("OnPurpose");
    }
    if (number == 50 && fault_ == "kill") {
      std::raise(SIGKILL);
    }
  }

  void endJob() override {
    if (fault_ == "endJob") {
      throw cms::Exception("OnPurpose");
    }
    if (fault_ == "name") {
      files_->getObject<TH1>("event");
    }
    if (fault_ == "type") {
      files_->getObject<TTree>("events");
    }
    std::cout << files_->mkdir("a").fullPath() << " in " << files_->file().GetName() << '\n';
    if (fault_ == "close") {
      files_->file().Write();
      files_->file().Close();
    }
  }

private:
  std::string fault_;
  edm::Service<TFileService> files_;
  TH1F* events_ = nullptr;
  TTree* tree_ = nullptr;
  int size_ = 0;
  double array_[2] = {};
  std::vector<float> floats_;
  std::vector<bool> flags_;
};

DEFINE_FWK_MODULE(TestBooker);
