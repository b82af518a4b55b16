// Wrote objects.root and objects_apart.root, by `root -l -b -q make_objects.C+`. They are kept because their classes
// need a dictionary, which takes long to compile. test_pool_source_layouts.py has the values.

#include <TBranch.h>
#include <TClonesArray.h>
#include <TFile.h>
#include <TLorentzVector.h>
#include <TTree.h>

#include <vector>

struct Packed {
  Double32_t plain;
  Double32_t ranged;    //[0,1024,20]
  Double32_t three[3];  //[0,0,10]
  Float16_t half;
  Float16_t scaled;  //[0,1024,16]
  std::vector<Double32_t> list;
  TLorentzVector p4;
};

#ifdef __ROOTCLING__
#pragma link C++ class Packed + ;
#pragma link C++ class std::vector < Packed> + ;
#pragma link C++ class std::vector < TLorentzVector> + ;
#pragma link C++ class std::vector < std::vector < TLorentzVector>> + ;
#endif

void make_objects() {
  auto* const other = new TFile("objects_apart.root", "RECREATE");  // the branches delete it
  TFile file("objects.root", "RECREATE", "", 505);
  TTree tree("tree", "");
  Packed one;
  std::vector<Packed> many;
  TLorentzVector p4;
  TVector2 met;
  std::vector<TLorentzVector> jets;
  std::vector<std::vector<TLorentzVector>> groups;
  TClonesArray clones("TLorentzVector");
  int n;
  float apart[4];
  tree.Branch("one.", &one);
  tree.Branch("many", &many);
  tree.Branch("p4", &p4);
  tree.Branch("unsplit", &p4, 32000, 0);
  tree.Branch("met", &met);
  tree.Branch("jets", &jets);
  tree.Branch("groups", &groups);
  tree.Branch("clones", &clones);
  tree.Branch("n", &n)->SetFile(other);
  tree.Branch("apart", apart, "apart[n]/F")->SetFile(other);
  tree.SetAutoFlush(15);
  for (int i = 0; i < 20; ++i) {
    n = i % 4;
    p4.SetXYZT(i, i + 1, i + 2, i + 3);
    met.Set(1. * i, -1. * i);
    one = {i + 0.5, i + 0.25, {1. * i, -1. * i, 0.5}, -1.f * i, i + 0.75f, std::vector<double>(n, i), p4};
    many.assign(n, one), jets.assign(n, p4), groups.assign(2, jets);
    clones.Clear();
    for (int j = 0; j < n; ++j) {
      new (clones[j]) TLorentzVector(p4);
      apart[j] = i + j;
    }
    tree.Fill();
  }
  file.Write();
}
