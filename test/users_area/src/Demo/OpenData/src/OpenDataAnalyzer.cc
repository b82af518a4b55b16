#include <memory>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#include "Demo/Formats/interface/Jet.h"
#include "FWCore/Framework/interface/EDAnalyzer.h"
#include "FWCore/Framework/interface/ESHandle.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/Frameworkfwd.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/TriggerNamesService.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "TH1.h"
#include "TTree.h"

class OpenDataAnalyzer : public edm::EDAnalyzer {
public:
  explicit OpenDataAnalyzer(edm::ParameterSet const&);
  ~OpenDataAnalyzer() {}

private:
  virtual void beginJob();
  virtual void analyze(edm::Event const&, edm::EventSetup const&);
  virtual void endJob();
  virtual void beginRun(edm::Run const&, edm::EventSetup const&) {}

  static TH1D* book(TFileDirectory& dir, char const* name) { return dir.make<TH1D>(name, "p_{T}", 10, 0., 100.); }

  edm::InputTag input;
  edm::Service<TFileService> fs;
  TH1D *all, *leading;
  TTree* tree;
  ULong64_t event;
  std::vector<float> pt;
};

OpenDataAnalyzer::OpenDataAnalyzer(edm::ParameterSet const& iConfig)
    : input(iConfig.getUntrackedParameter<edm::InputTag>("input", edm::InputTag("particles"))) {
  all = book(*fs, "all");
  leading = book(fs->tFileDirectory(), "leading");
}

void OpenDataAnalyzer::beginJob() {
  TFileDirectory trees = fs->mkdir("trees");
  tree = trees.make<TTree>("Events", "Events");
  tree->Branch("event", &event, "event/l");
  tree->Branch("pt", &pt);
}

void OpenDataAnalyzer::analyze(edm::Event const& iEvent, edm::EventSetup const& iSetup) {
  using namespace edm;
  using namespace std;

  Handle<demo::ParticleCollection> particles;
  iEvent.getByLabel(input, particles);
  event = iEvent.id().event();
  pt.clear();
  for (demo::ParticleCollection::const_iterator it = particles->begin(); it != particles->end(); ++it) {
    pt.push_back(it->pt());
    all->Fill(it->pt());
  }
  leading->Fill(pt.back());
  tree->Fill();
  LogInfo("Demo") << "number of particles " << particles->size();
  LogDebug("Demo") << "never shown";

  try {
    Handle<double> missing;
    iEvent.getByLabel("nothing", missing);
    cout << *missing << endl;
  } catch (cms::Exception& ex) {
    LogError("Demo") << ex;
  }
}

void OpenDataAnalyzer::endJob() { printf("mean %g in %lld events\n", all->GetMean(), tree->GetEntries()); }

DEFINE_FWK_MODULE(OpenDataAnalyzer);
