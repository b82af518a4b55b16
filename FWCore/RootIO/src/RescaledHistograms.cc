#include "FWCore/RootIO/src/RescaledHistograms.h"

#include <TH1.h>
#include <TObjString.h>

#include <cmath>
#include <memory>
#include <sstream>

namespace septum::internal {

  namespace {
    /// A TH1F rounds.
    constexpr double tolerance = 1e-6;

    using Histograms = std::map<std::string, TH1 const*>;

    TArray const& cellsOf(TH1 const& histogram) { return dynamic_cast<TArray const&>(histogram); }

    Histograms histogramsIn(TDirectory const& directory, std::string const& prefix = "") {
      Histograms found;
      for (TObject const* object : *directory.GetList()) {
        auto const* const histogram = dynamic_cast<TH1 const*>(object);
        if (auto const* const inner = dynamic_cast<TDirectory const*>(object))
          found.merge(histogramsIn(*inner, prefix + object->GetName() + '/'));
        // Asking one that still has a buffer would fix its range.
        else if (histogram && dynamic_cast<TArray const*>(object) && !histogram->GetBuffer())
          found[prefix + object->GetName()] = histogram;
      }
      return found;
    }

    bool isNear(double left, double right) { return std::abs(left - right) <= tolerance * std::abs(right); }

    bool isQuotient(TArray const& cells, TArray const& above, TArray const& below) {
      for (int cell = 0; cell != cells.GetSize(); ++cell)
        if (below.GetAt(cell) != 0 && !isNear(cells.GetAt(cell) * below.GetAt(cell), above.GetAt(cell)))
          return false;
      return true;
    }

    /// One cell, which holds a fraction, narrows the search.
    bool isQuotientOfOthers(TArray const& cells, int cell, Histograms const& all) {
      std::multimap<double, TArray const*> others;
      for (auto const& [path, histogram] : all)
        if (TArray const& other = cellsOf(*histogram); &other != &cells && other.GetSize() == cells.GetSize())
          if (std::isnormal(other.GetAt(cell)))
            others.emplace(other.GetAt(cell), &other);
      for (auto const& [divisor, below] : others) {
        double const wanted = cells.GetAt(cell) * divisor, slack = tolerance * std::abs(wanted);
        for (auto above = others.lower_bound(wanted - slack); above != others.upper_bound(wanted + slack); ++above)
          if (!isNear(divisor, 1) && isQuotient(cells, *above->second, *below))
            return true;
      }
      return false;
    }

    /// For one that endJob has made or filled, as it also does with sums that a module has kept for itself.
    bool isNormalisedOrRatio(TH1 const& histogram, Histograms const& all) {
      TArray const& cells = cellsOf(histogram);
      for (int cell = 0; cell != cells.GetSize(); ++cell)
        if (double const number = cells.GetAt(cell); std::isfinite(number) && number != std::round(number))
          return isNear(histogram.Integral(), 1) || isNear(histogram.Integral("width"), 1) ||
                 isQuotientOfOthers(cells, cell, all);
      return false;
    }
  }  // namespace

  RescaledHistograms::Contents::Contents(TH1 const& histogram) : entries(histogram.GetEntries()) {
    TArray const& cells = cellsOf(histogram);
    for (int cell = 0; cell != cells.GetSize(); ++cell) {
      double const number = cells.GetAt(cell);
      sum += number;
      magnitude += std::abs(number);
    }
  }

  bool RescaledHistograms::Contents::isRescaledTo(Contents const& later) const {
    bool const isFilledFurther = later.entries > entries && later.magnitude > magnitude;
    return std::abs(later.sum - sum) > tolerance * magnitude && !isFilledFurther;
  }

  void RescaledHistograms::beforeEndJob(TFile const& file) {
    if (!file.IsOpen())
      return;
    for (auto const& [path, histogram] : histogramsIn(file))
      if (Contents const contents(*histogram); contents.magnitude != 0)
        filled_.emplace(path, contents);
  }

  void RescaledHistograms::afterEndJob(TFile& file) const {
    if (!file.IsOpen())
      return;
    std::string list;
    Histograms const all = histogramsIn(file);
    for (auto const& [path, histogram] : all) {
      auto const before = filled_.find(path);
      if (before == filled_.end() ? isNormalisedOrRatio(*histogram, all)
                                  : before->second.isRescaledTo(Contents(*histogram)))
        list += path + '\n';
    }
    if (TObjString const text(list.c_str()); !list.empty())
      file.WriteTObject(&text, listName);
  }

  std::set<std::string> RescaledHistograms::listedIn(TFile& file) {
    std::unique_ptr<TObjString const> const text(file.Get<TObjString>(listName));
    std::istringstream lines(text ? text->GetName() : "");
    std::set<std::string> paths;
    for (std::string path; std::getline(lines, path);)
      paths.insert(path);
    return paths;
  }

}  // namespace septum::internal
