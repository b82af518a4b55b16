#include <TFile.h>
#include <TTree.h>

#include <ROOT/RNTupleImporter.hxx>
#include <stdexcept>

#include "HeterogeneousTest/Adl/test/Peer.h"

void adlpeer::copyToTree(std::string const& input, std::string const& output) {
  TFile from{input.c_str()};
  auto* const tree = from.Get<TTree>("Events");
  if (!tree)
    throw std::runtime_error("'" + input + "' has no tree 'Events'");
  TFile to{output.c_str(), "RECREATE"};
  TTree* const copy = tree->CloneTree(0);
  copy->SetAutoFlush();
  for (TObject* const branch : *copy->GetListOfBranches())
    static_cast<TBranch*>(branch)->SetCompressionSettings(to.GetCompressionSettings());
  copy->CopyEntries(tree);
  to.Write();
}

void adlpeer::copyToNTuple(std::string const& input, std::string const& output) {
  auto const importer = ROOT::Experimental::RNTupleImporter::Create(input, "Events", output);
  // As large as a TTree's. RDataFrame shares out whole clusters, and the default would leave it too few.
  ROOT::RNTupleWriteOptions options;
  options.SetApproxZippedClusterSize(30'000'000);
  importer->SetWriteOptions(options);
  importer->SetIsQuiet(true);
  importer->Import();
}
