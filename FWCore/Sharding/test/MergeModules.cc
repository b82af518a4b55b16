#include <fstream>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"

#ifdef SEPTUM_HAS_ROOT
#include <TH2D.h>
#include <TH3F.h>
#include <TLeafI.h>
#include <TProfile.h>
#include <TTree.h>
#include <TVectorD.h>

#include "CommonTools/UtilAlgos/interface/TFileService.h"
#endif

namespace {

  /// Puts the number of events so far, as a type without mergeProduct. If it has a `summary` file, it writes it there.
  class ShardPlainCounter
      : public edm::one::EDProducer<edm::BeginRunProducer, edm::EndRunProducer, edm::EndLuminosityBlockProducer> {
  public:
    explicit ShardPlainCounter(edm::ParameterSet const& parameters)
        : summary_(parameters.getUntrackedParameter<std::string>("summary", "")) {}

  private:
    void produce(edm::Event&, edm::EventSetup const&) override { ++events_; }
    void beginRunProduce(edm::Run& run, edm::EventSetup const&) override { run.emplace(constant_, 7); }
    void endRunProduce(edm::Run& run, edm::EventSetup const&) override { run.emplace(ofRun_, events_); }
    void endLuminosityBlockProduce(edm::LuminosityBlock& lumi, edm::EventSetup const&) override {
      lumi.emplace(ofLumi_, events_);
    }
    void endJob() override {
      if (!summary_.empty())
        std::ofstream(summary_) << events_;
    }

    std::string summary_;
    int events_ = 0;
    edm::EDPutTokenT<int> constant_ = produces<int, edm::Transition::BeginRun>("constant");
    edm::EDPutTokenT<int> ofRun_ = produces<int, edm::Transition::EndRun>("run");
    edm::EDPutTokenT<int> ofLumi_ = produces<int, edm::Transition::EndLuminosityBlock>("lumi");
  };
  DEFINE_FWK_MODULE(ShardPlainCounter);

#ifdef SEPTUM_HAS_ROOT
  /// Does another thing to each of its histograms in endJob.
  class ShardFinisher : public edm::one::EDAnalyzer<edm::one::SharedResources> {
  public:
    explicit ShardFinisher(edm::ParameterSet const&) {
      usesResource(TFileService::kSharedResource);
      for (char const* name : {"normalised", "divided", "doubled", "rebinned", "filled", "set", "ratio", "shape"})
        histograms_[name] = edm::Service<TFileService>()->make<TH1D>(name, "", 2, 0., 2.);
    }

  private:
    void analyze(edm::Event const&, edm::EventSetup const&) override {
      ++events_;
      for (auto const& [name, histogram] : histograms_)
        if (name != "set" && name != "ratio" && name != "shape")
          histogram->Fill(0.5);
      histograms_["filled"]->Fill(events_ % 3 == 0 ? 0.5 : 1.5);
    }

    void endJob() override {
      histograms_["normalised"]->Scale(1. / events_);
      histograms_["divided"]->Divide(histograms_["filled"]);
      histograms_["doubled"]->Scale(2);
      histograms_["rebinned"]->Rebin(2);
      histograms_["filled"]->Fill(0.5, events_);
      histograms_["set"]->SetBinContent(1, 0.5 * events_);
      histograms_["ratio"]->Divide(histograms_["doubled"], histograms_["filled"]);
      histograms_["shape"]->Add(histograms_["filled"], 1 / histograms_["filled"]->Integral());
    }

    std::map<std::string, TH1D*> histograms_;
    int events_ = 0;
  };
  DEFINE_FWK_MODULE(ShardFinisher);

  /// Fills histograms and trees that its `seed` chooses. Each, and each branch, has values only for a stretch of the
  /// event numbers up to `lastEvent`, and is booked when it first has one.
  class ShardRandomBooker : public edm::one::EDAnalyzer<edm::one::SharedResources> {
  public:
    explicit ShardRandomBooker(edm::ParameterSet const& parameters) : seed_(parameters.getParameter<unsigned>("seed")) {
      usesResource(TFileService::kSharedResource);
      std::mt19937 choose(seed_);
      auto const stretch = [&, last = parameters.getParameter<unsigned>("lastEvent")] {
        return Stretch{choose() % last, choose() % last + 1};
      };
      for (unsigned number = 0; number != 40; ++number)
        histograms_.push_back({stretch(), Kind(choose() % kinds), static_cast<int>(1 + choose() % 6)});
      trees_.resize(6);
      for (Tree& tree : trees_) {
        tree.stretch = choose() % 2 == 0 ? stretch() : Stretch{0, ~0UL};
        for (auto left = choose() % 8; left != 0; --left)
          tree.branches.push_back({stretch(), "FDIO"[choose() % 4], Shape(choose() % 3)});
      }
    }

  private:
    struct Stretch {
      std::uint64_t after, length;

      bool has(std::uint64_t event) const { return event > after && event - after <= length; }
    };

    enum Kind { plain, cube, repeatedLabels, growingLabels, labelsByNumbers, extendable, profile, kinds };
    struct Histogram {
      Stretch stretch;
      Kind kind;
      int bins;
      TH1* booked = nullptr;
    };

    enum class Shape { Number, Array, Vector };
    static constexpr int mostRows = 4;
    struct Branch {
      /// With no value, gives it the filler that merging uses.
      void set(std::optional<int> value, int rows) {
        for (int row = 0; row != mostRows; ++row) {
          doubles[row] = value ? *value + row : std::numeric_limits<double>::quiet_NaN();
          floats[row] = static_cast<float>(doubles[row]);
          integers[row] = value.value_or(0);
          flags[row] = value.has_value();
        }
        list.assign(value ? rows : 0, floats[0]);
      }
      void* address() {
        return type == 'F' ? floats : type == 'D' ? doubles : type == 'I' ? integers : static_cast<void*>(flags);
      }

      Stretch stretch;
      char type;
      Shape shape;
      TBranch* booked = nullptr;
      float floats[mostRows] = {};
      double doubles[mostRows] = {};
      int integers[mostRows] = {};
      bool flags[mostRows] = {};
      std::vector<float> list = {};
    };
    struct Tree {
      Stretch stretch{};
      std::vector<Branch> branches;
      TTree* booked = nullptr;
      int rows = 0;
      std::vector<int> earlierRows;
    };

    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      auto const number = event.id().event();
      draw_.seed(seed_ + 1000 * number);
      for (Histogram& histogram : histograms_)
        if (histogram.stretch.has(number))
          fill(histogram);
      for (Tree& tree : trees_)
        if (tree.stretch.has(number))
          fill(tree, number);
      ++events_[0];
    }

    void endJob() override { files_->getBareDirectory()->WriteObject(&events_, "events"); }

    TH1* book(Histogram const& histogram) const {
      std::string const text = "h" + std::to_string(&histogram - histograms_.data());
      char const* const name = text.c_str();
      int const bins = histogram.bins;
      TFileDirectory const place = files_->mkdir("bins" + std::to_string(bins));
      if (histogram.kind == cube)
        return place.make<TH3F>(name, "", bins, 0., 9., 2, 0., 9., 3, 0., 9.);
      if (histogram.kind == profile)
        return place.make<TProfile>(name, "", bins, 0., 9.);
      TH1* const made = histogram.kind == labelsByNumbers
                            ? static_cast<TH1*>(place.make<TH2D>(name, "", bins, 0., 8., 3, 0., 9.))
                            : place.make<TH1D>(name, "", bins, 0., 8.);
      for (int bin = 1; bin <= bins && histogram.kind == repeatedLabels; ++bin)
        made->GetXaxis()->SetBinLabel(bin, bin % 2 == 0 ? "pass" : "fail");
      if (histogram.kind != plain)
        made->SetCanExtend(histogram.kind == repeatedLabels ? TH1::kNoAxis : TH1::kXaxis);
      return made;
    }

    void fill(Histogram& histogram) {
      if (!histogram.booked)
        histogram.booked = book(histogram);
      // Eighths add up exactly in any order, and these lie on no edge.
      auto const value = [&](unsigned range) { return static_cast<double>(draw_() % range) + 0.375; };
      double const x = value(11), y = value(11), weight = draw_() % 20 == 0 ? -2.5 : 1;
      std::string const label = "label" + std::to_string(draw_() % 30);
      if (histogram.kind == cube)
        static_cast<TH3F*>(histogram.booked)->Fill(x - 1, y, value(9), weight);
      else if (histogram.kind == profile)
        static_cast<TProfile*>(histogram.booked)->Fill(x, y, weight);
      else if (histogram.kind == labelsByNumbers)
        static_cast<TH2D*>(histogram.booked)->Fill(label.c_str(), y, weight);
      else if (histogram.kind == growingLabels)
        histogram.booked->Fill(label.c_str(), weight);
      else
        histogram.booked->Fill(histogram.kind == extendable ? value(1U << draw_() % 8) : x, weight);
    }

    static void book(Tree& tree, Branch& branch) {
      std::string const name = "b" + std::to_string(&branch - tree.branches.data());
      std::string const leaf = name + (branch.shape == Shape::Array ? "[rows]/" : "/") + branch.type;
      constexpr int smallBasket = 200;
      branch.booked = branch.shape == Shape::Vector
                          ? tree.booked->Branch(name.c_str(), &branch.list, smallBasket)
                          : tree.booked->Branch(name.c_str(), branch.address(), leaf.c_str(), smallBasket);
      // Booking an array makes ROOT keep its counter's maximum, which the earlier entries must reach too.
      static_cast<TLeafI*>(tree.booked->GetLeaf("rows"))->SetMaximum(mostRows);
      branch.set(std::nullopt, 0);
      for (int const rows : tree.earlierRows) {
        tree.rows = rows;
        branch.booked->BackFill();
      }
    }

    void fill(Tree& tree, std::uint64_t event) {
      if (!tree.booked) {
        tree.booked = files_->make<TTree>(("t" + std::to_string(&tree - trees_.data())).c_str(), "");
        tree.booked->Branch("rows", &tree.rows, "rows/I");
      }
      int const rows = static_cast<int>(draw_() % (mostRows + 1));
      for (Branch& branch : tree.branches) {
        bool const hasValue = branch.stretch.has(event);
        if (hasValue && !branch.booked)
          book(tree, branch);
        branch.set(hasValue ? std::optional(static_cast<int>(draw_() % 1000)) : std::nullopt, rows);
      }
      tree.earlierRows.push_back(tree.rows = rows);
      tree.booked->Fill();
    }

    unsigned seed_;
    std::mt19937 draw_;
    edm::Service<TFileService> files_;
    std::vector<Histogram> histograms_;
    std::vector<Tree> trees_;
    TVectorD events_{1};
  };
  DEFINE_FWK_MODULE(ShardRandomBooker);
#endif

}  // namespace
