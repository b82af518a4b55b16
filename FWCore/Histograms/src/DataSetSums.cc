#include "FWCore/Histograms/src/DataSetSums.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace septum::internal {

  namespace {
    struct LabelledBin {
      std::string label;
      double value, variance = 0;
    };

    StoredHistogram labelled(std::string path, std::string title, std::vector<LabelledBin> const& bins) {
      StoredHistogram result{
          std::move(path), std::move(title), {Axis(bins.size(), 0, static_cast<double>(bins.size()))}};
      result.values = result.variances = std::vector<double>(bins.size() + 2);
      for (std::size_t bin = 1; auto const& [label, value, variance] : bins) {
        // Readers find a bin by its label.
        std::string unique = label;
        for (int number = 2; std::ranges::count(result.binLabels, unique) != 0; ++number)
          unique = label + " (" + std::to_string(number) + ')';
        result.binLabels.push_back(unique);
        result.values[bin] = value;
        result.variances[bin++] = variance;
      }
      return result;
    }
  }  // namespace

  std::vector<StoredHistogram> histogramsOf(DataSetRecord const& dataSet) {
    std::vector all{labelled(dataSet.name + "/_sums", "What was read",
                             {{"filesRead", dataSet.filesRead},
                              {"eventsRead", dataSet.eventsRead},
                              {"generatedEvents", dataSet.generatedEvents},
                              {"sumOfWeights", dataSet.sumOfWeights},
                              {"sumOfSquares", dataSet.sumOfSquares}})};
    all[0].entries = dataSet.eventsRead;
    all[0].origins = dataSet.origins;
    nlohmann::json const about{{"label", dataSet.label.empty() ? dataSet.name : dataSet.label},
                               {"isData", dataSet.isData},
                               {"crossSection", dataSet.crossSection},
                               {"luminosity", dataSet.luminosity},
                               {"files", dataSet.files}};
    all[0].about = about.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);

    for (auto const& [name, steps] : dataSet.cutFlows) {
      if (steps.empty())
        continue;
      std::vector<LabelledBin> weighted, counted;
      for (auto const& step : steps) {
        weighted.push_back({step.name, step.sumOfWeights, step.sumOfSquares});
        counted.push_back({step.name, step.events, step.events});
      }
      std::string const path = dataSet.name + "/cutflow/" + name;
      all.emplace_back(labelled(path, "Cut flow of " + name, weighted)).entries = steps[0].events;
      all.emplace_back(labelled(path + "_events", "Cut flow of " + name + ", unweighted", counted)).entries =
          steps[0].events;
      all.back().isWeighted = false;
    }
    return all;
  }

}  // namespace septum::internal
