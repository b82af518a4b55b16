#include <TH1D.h>
#include <TH2D.h>
#include <TH3D.h>
#include <TTree.h>

#include <algorithm>
#include <memory>

#include "FWCore/Histograms/interface/detail/HistogramBook.h"
#include "FWCore/RootIO/interface/TFileService.h"
#include "FWCore/RootIO/src/OriginTree.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Utilities/interface/Names.h"

namespace {
  using septum::internal::StoredHistogram;

  std::unique_ptr<TH1> toRoot(StoredHistogram const& stored) {
    std::unique_ptr<TH1> histogram;
    if (stored.axes.size() == 1)
      histogram = std::make_unique<TH1D>();
    else if (stored.axes.size() == 2)
      histogram = std::make_unique<TH2D>();
    else
      histogram = std::make_unique<TH3D>();
    histogram->SetName(stored.path.substr(stored.path.rfind('/') + 1).c_str());
    // TH1's own would take a semicolon for the start of an axis's title.
    histogram->TNamed::SetTitle(stored.title.c_str());
    TAxis* const rootAxes[] = {histogram->GetXaxis(), histogram->GetYaxis(), histogram->GetZaxis()};
    for (std::size_t index = 0; auto const& axis : stored.axes) {
      TAxis& rootAxis = *rootAxes[index++];
      if (auto const bins = static_cast<int>(axis.bins()); axis.isRegular())
        rootAxis.Set(bins, axis.edges().front(), axis.edges().back());
      else
        rootAxis.Set(bins, axis.edges().data());
      rootAxis.SetTitle(axis.label().c_str());
    }
    for (int bin = 1; auto const& label : stored.binLabels)
      rootAxes[0]->SetBinLabel(bin++, label.c_str());
    histogram->SetCanExtend(TH1::kNoAxis);
    histogram->SetBinsLength();
    std::ranges::copy(stored.values, dynamic_cast<TArrayD&>(*histogram).GetArray());
    histogram->GetSumw2()->Set(stored.isWeighted ? histogram->GetNcells() : 0, stored.variances.data());
    histogram->ResetStats();
    histogram->SetEntries(stored.entries);
    return histogram;
  }

  bool has(TDirectory const& directory, std::string const& name) {
    return directory.GetList()->FindObject(name.c_str()) || directory.GetKey(name.c_str());
  }

  /// The folder of a path, which is made. Throws if a module's own object is in the way.
  TDirectory& folderFor(TDirectory& top, std::string const& path) {
    auto const parts = septum::internal::split(path, '/');
    TDirectory* folder = &top;
    for (std::size_t part = 0; folder && part + 1 < parts.size(); ++part)
      folder =
          has(*folder, parts[part]) ? folder->GetDirectory(parts[part].c_str()) : folder->mkdir(parts[part].c_str());
    if (!folder || has(*folder, parts.back()))
      throw edm::Exception(edm::errors::Configuration)
          << "The histogram '" << path << "' clashes with an object that a module has made with the TFileService. "
          << "Rename one of them.";
    return *folder;
  }

  void writeOrigins(TDirectory& folder, std::vector<std::string> const& lines) {
    TTree tree(septum::internal::originTreeName, "What the events stem from", 0, &folder);
    TBranch* const branch = tree.Branch(septum::internal::originBranchName, static_cast<void*>(nullptr), "origin/C");
    for (std::string line : lines) {
      branch->SetAddress(line.data());
      tree.Fill();
    }
    tree.FlushBaskets();
    folder.WriteTObject(&tree);
  }

  void write(TFile& file, StoredHistogram const& stored) {
    TDirectory& folder = folderFor(file, stored.path);
    folder.WriteTObject(toRoot(stored).get());
    if (TNamed const about("_about", stored.about.c_str()); !stored.about.empty())
      folder.WriteTObject(&about);
    if (!stored.origins.empty())
      writeOrigins(folder, stored.origins);
  }

  /// Also writes the job's `septum::Histogram`s.
  class TFileServiceWithBook : public TFileService {
  public:
    TFileServiceWithBook(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry)
        : TFileService(parameters, registry), book_(registry) {
      // To refuse a clash before the first event.
      registry.watchPostBeginJob([this] {
        if (file().IsOpen())
          for (auto const& path : book_.paths())
            folderFor(file(), path);
      });
      registry.watchPostEndJob([this] {
        if (!book_.isEmpty())
          writeLast([this](TFile& whole) { book_.write([&](auto const& stored) { write(whole, stored); }); });
      });
    }

  private:
    septum::internal::HistogramBook book_;
  };
}  // namespace

DEFINE_FWK_SERVICE_MAKER(TFileService, edm::serviceregistry::AllArgsMaker<TFileService, TFileServiceWithBook>);
