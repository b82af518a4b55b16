#include "FWCore/RootIO/bin/Totals.h"

#include <TEfficiency.h>
#include <THnBase.h>

#include <cmath>
#include <limits>
#include <sstream>

#include "FWCore/RootIO/bin/Histograms.h"
#include "FWCore/RootIO/bin/Numbers.h"
#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  void Totals::addNumber(double number) {
    sum_ += number;
    magnitude_ += std::abs(number);
  }

  void Totals::addHistogram(TObject const& object) {
    if (auto const* const efficiency = dynamic_cast<TEfficiency const*>(&object)) {
      addHistogram(*efficiency->GetPassedHistogram());
      addHistogram(*efficiency->GetTotalHistogram());
    } else if (auto const* const many = dynamic_cast<THnBase const*>(&object)) {
      entries_ += many->GetEntries();
      for (Long64_t bin = 0; bin != many->GetNbins(); ++bin)
        addNumber(many->GetBinContent(bin));
    } else if (auto const* const histogram = dynamic_cast<TH1 const*>(&object)) {
      // Asking one that has no range yet would make it choose one.
      std::unique_ptr<TH1> const copy(histogram->GetBuffer() ? static_cast<TH1*>(histogram->Clone()) : nullptr);
      if (copy)
        copy->BufferEmpty();
      TH1 const& binned = copy ? *copy : *histogram;
      entries_ += binned.GetEntries();
      if (isGridHistogram(*binned.IsA())) {
        auto const& cells = dynamic_cast<TArray const&>(binned);
        auto const* const doubles = dynamic_cast<TArrayD const*>(&cells);
        auto const* const floats = dynamic_cast<TArrayF const*>(&cells);
        double sum = 0, magnitude = 0;
        for (int cell = 0; cell != cells.fN; ++cell) {
          double const number = doubles ? doubles->fArray[cell] : floats ? floats->fArray[cell] : cells.GetAt(cell);
          sum += number;
          magnitude += std::abs(number);
        }
        sum_ += sum;
        magnitude_ += magnitude;
      }
    }
  }

  void Totals::add(StoredObject const& object) {
    ++parts_;
    if (auto const* const numbers = NumberContainer::find(object.type()))
      numbers->forEach(object.address(), [this](double number) { addNumber(number); });
    else if (auto const* const any = object.as<TObject>())
      addHistogram(*any);
  }

  void Totals::require(StoredObject const& merged) const {
    Totals found;
    found.add(merged);
    auto const compare = [](char const* what, double wanted, double got, double tolerance) {
      if (!std::isfinite(wanted) || std::abs(wanted - got) <= tolerance)
        return;
      std::ostringstream text;
      text.precision(std::numeric_limits<double>::digits10);
      text << "its " << what << " would be " << got << ", where the parts have " << wanted;
      throw Refusal(text.str());
    };
    compare("entries", entries_, found.entries_, entries_ * parts_ * std::numeric_limits<double>::epsilon());
    // Each part is rounded once as it is added, and again whenever an extended axis joins its bins.
    constexpr double roundingsOfJoinedBins = 64;
    compare("sum", sum_, found.sum_,
            magnitude_ * (parts_ + roundingsOfJoinedBins) * std::numeric_limits<float>::epsilon());
  }

}  // namespace septum::internal::merging
