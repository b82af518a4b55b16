// Writes, with ROOT itself, what uproot cannot. test_pool_source_layouts.py has the values.

#include <Math/Vector3D.h>
#include <TClonesArray.h>
#include <TFile.h>
#include <TLeaf.h>
#include <TParameter.h>
#include <TTree.h>

#include <ROOT/RField.hxx>
#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleWriter.hxx>
#include <ROOT/RVec.hxx>
#include <ROOT/TIOFeatures.hxx>

constexpr int entries = 300;

// With `isFlushed` false, the last baskets stay in the tree's record.
void writeTree(char const* path, int compression, bool isFlushed, bool omitsOffsets) {
  TFile file(path, "RECREATE", "", compression);
  auto* tree = new TTree("tree", "");
  if (omitsOffsets) {
    ROOT::TIOFeatures features;
    features.Set(ROOT::Experimental::EIOFeatures::kGenerateOffsetMap);
    tree->SetIOFeatures(features);
  }
  struct {
    double a;
    int n;
    float x[4];
  } list;
  struct {
    int size;
    char name[4];
    float values[3];
  } named = {0, "abc"};
  int n;
  float counted[4], pairs[4][3], small;
  double grid[2][3], packed;
  bool flags[4];
  char letters[8], unbounded[4];
  std::string text;
  std::vector<float> vector;
  std::vector<bool> bits;
  std::vector<std::string> words;
  ROOT::RVec<int> rvec;
  std::vector<ROOT::Math::XYZVector> hits;
  ROOT::Math::XYZVector vertex;
  TClonesArray tracks("TParameter<double>");
  tree->Branch("n", &n);
  tree->Branch("counted", counted, "counted[n]/F");
  tree->Branch("pairs", pairs, "pairs[n][3]/F");
  tree->Branch("flags", flags, "flags[n]/O");
  tree->Branch("grid", grid, "grid[2][3]/D");
  tree->Branch("list", &list, "a/D:m/I:x[m]/F");
  auto* const withText = tree->Branch("named", &named, "size/I:name/C:values[size]/F");
  withText->GetLeaf("values")->SetAddress(named.values);
  tree->Branch("small", &small, "small/f");
  tree->Branch("packed", &packed, "packed/d");
  tree->Branch("letters", letters, "letters/C");
  // As other writers leave out the offsets of strings of one length. ROOT has no setter for that.
  auto* const branch = tree->Branch("unbounded", unbounded, "unbounded/C");
  *(int*)((char*)branch + branch->IsA()->GetDataMemberOffset("fEntryOffsetLen")) = 0;
  tree->Branch("text", &text);
  tree->Branch("dotted.name", &vector);
  tree->Branch("bits", &bits);
  tree->Branch("words", &words);
  tree->Branch("rvec", &rvec);
  tree->Branch("hits", &hits);
  tree->Branch("vertex.", &vertex);
  tree->Branch("tracks", &tracks);
  tree->Branch("twin [0]", &n, "first/I");
  tree->Branch("twin [1]", &small, "second/F");
  tree->Branch("twin [1]", &packed, "third/D");
  tree->SetBasketSize("*", 1000);
  for (int i = 0; i < entries; ++i) {
    list.a = small = packed = i;
    named.size = list.n = n = i % 4;
    snprintf(named.name, sizeof named.name, "%.*s", i % 3, "abc");
    snprintf(letters, sizeof letters, "%.*s", n, "abc");
    snprintf(unbounded, sizeof unbounded, "%03d", i);
    text.assign(i, 't');
    vector.assign(n, i), bits.assign(n, i % 3 == 0), words.assign(n, text), rvec = ROOT::RVec<int>(n, i);
    hits.assign(n, {1. * i, 0, 0});
    vertex.SetXYZ(0, i, 0);
    tracks.Clear();
    for (int j = 0; j < 6; ++j)
      grid[j / 3][j % 3] = i + j;
    for (int j = 0; j < n; ++j) {
      counted[j] = named.values[j] = list.x[j] = pairs[j][0] = pairs[j][1] = pairs[j][2] = i + j;
      flags[j] = j == 1;
      new (tracks[j]) TParameter<double>("track", i + j);
    }
    tree->Fill();
    if (i == 10)
      tree->Write();  // an older cycle
  }
  isFlushed ? tree->Write() : file.WriteTObject(tree);
}

void writeNTuple(char const* path, int compression) {
  auto model = ROOT::RNTupleModel::Create();
  auto counted = model->MakeField<std::vector<float>>("counted");
  auto shorts = model->MakeField<std::vector<std::int16_t>>("shorts");
  auto text = model->MakeField<std::string>("text");
  auto maybe = model->MakeField<std::optional<std::int64_t>>("maybe");
  auto pair = model->MakeField<std::pair<float, std::vector<bool>>>("pair");
  model->MakeField<std::variant<int, float>>("variant");
  auto truncated = std::make_unique<ROOT::RField<float>>("small");
  truncated->SetTruncated(20);
  model->AddField(std::move(truncated));
  auto small = model->GetDefaultEntry().GetPtr<float>("small");
  ROOT::RNTupleWriteOptions options;
  options.SetCompression(compression);
  options.SetInitialUnzippedPageSize(64);
  options.SetMaxUnzippedPageSize(256);
  auto writer = ROOT::RNTupleWriter::Recreate(std::move(model), "tree", path, options);
  auto updater = writer->CreateModelUpdater();
  std::shared_ptr<int> late = std::make_shared<int>();
  for (int i = 0; i < entries; ++i) {
    if (i == 150) {
      updater->BeginUpdate();
      late = updater->MakeField<int>("late");
      updater->CommitUpdate();
    }
    counted->clear();
    for (int j = 0; j < i % 4; ++j)
      counted->push_back(i + j);
    shorts->assign(i % 4, -i);
    text->assign(i, 't');
    *maybe = i % 5 ? std::optional<std::int64_t>(-i) : std::nullopt;
    *pair = {i, std::vector<bool>(i % 4, i % 3 == 0)};
    *small = *late = i;
    writer->Fill();
    if (i % 110 == 109)
      writer->CommitCluster();
  }
}

/// One branch has three entries, and the other five.
void writeByBranch(char const* path, int compression, Long64_t statedEntries) {
  TFile file(path, "RECREATE", "", compression);
  TTree tree("tree", "");
  int i;
  auto *const few = tree.Branch("few", &i), *const many = tree.Branch("many", &i);
  for (i = 0; i < 5; ++i) {
    many->Fill();
    if (i < 3)
      few->Fill();
  }
  tree.SetEntries(statedEntries);
  tree.Write();
}

void make_root_files() {
  writeByBranch("uncounted.root", 101, 0);
  writeByBranch("uneven.root", 505, 3);
  writeTree("zlib.root", 101, true, false);
  writeTree("lzma_no_offsets.root", 201, true, true);
  writeTree("lz4_unflushed.root", 404, false, false);
  writeTree("plain_unflushed_no_offsets.root", 0, false, true);
  writeNTuple("zstd_ntuple.root", 505);
  writeNTuple("plain_ntuple.root", 0);
}
