#include "FWCore/RootIO/bin/Histograms.h"

#include <TClass.h>
#include <TEfficiency.h>
#include <TF1.h>
#include <THnBase.h>
#include <TProfile.h>
#include <TProfile2D.h>
#include <TProfile3D.h>

#include <algorithm>
#include <array>
#include <functional>

#include "FWCore/RootIO/bin/JoinedAxis.h"
#include "FWCore/RootIO/bin/Refusal.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal::merging {

  namespace {
    std::vector<TAxis*> axesOf(TH1& histogram) {
      std::vector axes{histogram.GetXaxis(), histogram.GetYaxis(), histogram.GetZaxis()};
      axes.resize(histogram.GetDimension());
      return axes;
    }

    /// The numbers that add up in one cell. Only a profile has the last two.
    struct Cell {
      double sum = 0, squares = 0, weights = 0, squaredWeights = 0;

      bool isFilled() const { return sum != 0 || squares != 0 || weights != 0; }
    };

    class Cells {
    public:
      explicit Cells(TH1& histogram) : histogram_(histogram), sums_(dynamic_cast<TArray&>(histogram)) {
        useIfProfile<TProfile>();
        useIfProfile<TProfile2D>();
        useIfProfile<TProfile3D>();
      }

      bool isProfile() const { return squaredWeights_ != nullptr; }
      bool isWeighted() const { return (squaredWeights_ ? squaredWeights_ : histogram_.GetSumw2())->fN != 0; }

      Cell get(int index) const {
        Cell cell{sums_.GetAt(index)};
        cell.squares = histogram_.GetSumw2N() != 0 ? histogram_.GetSumw2()->At(index) : std::abs(cell.sum);
        if (squaredWeights_) {
          cell.weights = getWeights_(index);
          cell.squaredWeights = isWeighted() ? squaredWeights_->At(index) : cell.weights;
        }
        return cell;
      }

      void add(int index, Cell const& cell) {
        Cell const before = get(index);
        // This one stops at the largest number of an integer histogram, which the final check then notices.
        if (squaredWeights_)
          sums_.SetAt(before.sum + cell.sum, index);
        else
          histogram_.AddBinContent(index, cell.sum);
        if (histogram_.GetSumw2N() != 0)
          histogram_.GetSumw2()->SetAt(before.squares + cell.squares, index);
        if (squaredWeights_)
          setWeights_(index, before.weights + cell.weights);
        if (squaredWeights_ && isWeighted())
          squaredWeights_->SetAt(before.squaredWeights + cell.squaredWeights, index);
      }

    private:
      template <class Profile>
      void useIfProfile() {
        if (auto* const profile = dynamic_cast<Profile*>(&histogram_)) {
          squaredWeights_ = profile->GetBinSumw2();
          getWeights_ = std::bind_front(&Profile::GetBinEntries, profile);
          setWeights_ = std::bind_front(&Profile::SetBinEntries, profile);
        }
      }

      TH1& histogram_;
      TArray& sums_;
      TArrayD* squaredWeights_ = nullptr;
      std::function<double(int)> getWeights_;
      std::function<void(int, double)> setWeights_;
    };

    /// All that a histogram holds, apart from the histogram, whose axes may then change.
    struct Contents {
      explicit Contents(TH1& histogram) {
        for (TAxis const* axis : axesOf(histogram))
          axes.emplace_back(*axis);
        Cells const all(histogram);
        for (int index = 0; index != histogram.GetNcells(); ++index)
          if (Cell const cell = all.get(index); cell.isFilled()) {
            std::array<int, 3> bins{};
            histogram.GetBinXYZ(index, bins[0], bins[1], bins[2]);
            cells.emplace_back(bins, cell);
            for (std::size_t axis = 0; axis != axes.size(); ++axis)
              axes[axis].isFilled[bins[axis]] = true;
          }
      }

      void addTo(TH1& histogram, std::vector<JoinedAxis> const& joined, std::vector<int> JoinedAxis::* places) const {
        Cells all(histogram);
        for (auto [bins, cell] : cells) {
          for (std::size_t axis = 0; axis != axes.size(); ++axis)
            bins[axis] = (joined[axis].*places)[bins[axis]];
          all.add(histogram.GetBin(bins[0], bins[1], bins[2]), cell);
        }
      }

      std::vector<FilledAxis> axes;
      std::vector<std::pair<std::array<int, 3>, Cell>> cells;
    };

    using Moments = std::array<double, TH1::kNstat>;

    Moments momentsOf(TH1& histogram) {
      // ROOT gives those of the range that is shown.
      auto zoomed = axesOf(histogram);
      std::erase_if(zoomed, [](TAxis const* axis) { return !axis->TestBit(TAxis::kAxisRange); });
      for (TAxis* axis : zoomed)
        axis->ResetBit(TAxis::kAxisRange);
      Moments moments{};
      histogram.GetStats(moments.data());
      for (TAxis* axis : zoomed)
        axis->SetBit(TAxis::kAxisRange);
      return moments;
    }

    bool haveSameAxis(TAxis const* left, TAxis const* right) { return Binning(*left).isSame(Binning(*right)); }

    /// Returns whether the sums over coordinates no longer hold.
    bool addOnJoinedAxes(TH1& sum, TH1& part) {
      Contents const earlier(sum), later(part);
      std::vector<JoinedAxis> joined;
      for (std::size_t axis = 0; axis != earlier.axes.size(); ++axis)
        joined.push_back(joinAxes(earlier.axes[axis], later.axes[axis]));
      bool const hadSquares = sum.GetSumw2N() != 0;
      for (std::size_t axis = 0; axis != joined.size(); ++axis)
        joined[axis].binning.applyTo(*axesOf(sum)[axis]);
      sum.SetBinsLength();
      if (hadSquares)
        sum.GetSumw2()->Set(sum.GetNcells());
      sum.Reset("ICES");
      earlier.addTo(sum, joined, &JoinedAxis::fromEarlier);
      later.addTo(sum, joined, &JoinedAxis::fromLater);
      // Filling by label leaves those of an extendable axis at 0.
      return std::ranges::any_of(joined,
                                 [](auto const& axis) { return axis.movesContents && !axis.binning.canExtend; });
    }

    template <class Array>
    bool addIfOfType(auto& sum, auto const& part) {
      auto* const into = dynamic_cast<Array*>(&sum);
      if (into && into->fN != dynamic_cast<Array const&>(part).fN)
        throw Refusal("it is damaged: its cells are not those of its axes");
      if (into)
        std::transform(into->fArray, into->fArray + into->fN, dynamic_cast<Array const&>(part).fArray, into->fArray,
                       std::plus());
      return into != nullptr;
    }

    void addBinByBin(TH1& sum, TH1& part) {
      // Most histograms take this way, which is several times as fast.
      if (!Cells(sum).isProfile() && sum.GetSumw2N() == part.GetSumw2N() &&
          (addIfOfType<TArrayD>(sum, part) || addIfOfType<TArrayF>(sum, part))) {
        addIfOfType<TArrayD>(*sum.GetSumw2(), *part.GetSumw2());
        return;
      }
      Cells into(sum);
      Cells const from(part);
      for (int index = 0; index != part.GetNcells(); ++index)
        if (Cell const cell = from.get(index); cell.isFilled())
          into.add(index, cell);
    }

    std::vector<double> fittedParameters(TH1 const& histogram) {
      std::vector<double> parameters;
      for (auto const* function : TRangeDynCast<TF1>(histogram.GetListOfFunctions()))
        for (int index = 0; function && index != function->GetNpar(); ++index)
          parameters.push_back(function->GetParameter(index));
      return parameters;
    }

    /// One that was booked without a range keeps its first values, to choose a range from them.
    bool holdsValues(TH1 const& histogram) {
      return histogram.GetBuffer() && (histogram.GetBufferLength() != 0 || histogram.GetEntries() == 0);
    }

    void refill(TH1& histogram, TH1 const& values) {
      TList list;
      list.Add(const_cast<TH1*>(&values));  // a TList holds no const objects
      if (histogram.Merge(&list) < 0)
        throw Refusal("it was booked without a range, and those that the parts have chosen do not fit together");
    }
  }  // namespace

  bool isGridHistogram(TClass const& type) {
    return std::ranges::any_of(std::array{"TH[123][CSILFD]", "TProfile", "TProfile[23]D"},
                               [&](char const* pattern) { return matchesWildcard(pattern, type.GetName()); });
  }

  void addHistogram(TH1& sum, TH1& part) {
    if (fittedParameters(sum) != fittedParameters(part))
      throw Refusal("it holds a fit to one part's events. Fit after merging, or with the option N");
    if (holdsValues(sum) || holdsValues(part))
      return refill(sum, part);
    if (Cells(part).isWeighted() && !Cells(sum).isWeighted())
      sum.Sumw2();
    double const entries = sum.GetEntries() + part.GetEntries();
    Moments moments = momentsOf(sum);
    std::ranges::transform(moments, momentsOf(part), moments.begin(), std::plus());
    bool hasMoved = false;
    if (std::ranges::equal(axesOf(sum), axesOf(part), haveSameAxis))
      addBinByBin(sum, part);
    else
      hasMoved = addOnJoinedAxes(sum, part);
    if (hasMoved)
      sum.ResetStats();
    else
      sum.PutStats(moments.data());
    sum.SetEntries(entries);
  }

  void requireSameAxes(TObject const& sum, TObject const& part) {
    auto const axesIn = [](TObject const& object) {
      std::vector<TAxis const*> axes;
      auto const* const efficiency = dynamic_cast<TEfficiency const*>(&object);
      if (auto const* const flat = efficiency ? efficiency->GetTotalHistogram() : dynamic_cast<TH1 const*>(&object))
        axes = {flat->GetXaxis(), flat->GetYaxis(), flat->GetZaxis()};
      else if (auto const* const many = dynamic_cast<THnBase const*>(&object))
        for (int axis = 0; axis != many->GetNdimensions(); ++axis)
          axes.push_back(many->GetAxis(axis));
      return axes;
    };
    if (!std::ranges::equal(axesIn(sum), axesIn(part), haveSameAxis))
      throw Refusal("its axes or their labels differ. Book it alike in every part");
  }

}  // namespace septum::internal::merging
