#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Files/interface/StagedFile.h"
#include "FWCore/Histograms/interface/detail/HistogramBook.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

namespace {
  using nlohmann::json;
  using septum::internal::StoredHistogram;

  json describeAxis(septum::Axis const& axis, std::vector<std::string> const& binLabels) {
    if (!binLabels.empty())
      return {{"type", "category_str"}, {"categories", binLabels}, {"flow", false}};
    json described{{"underflow", true}, {"overflow", true}, {"circular", false}};
    described["metadata"]["label"] = axis.label();
    described["type"] = axis.isRegular() ? "regular" : "variable";
    if (axis.isRegular())
      described.update({{"bins", axis.bins()}, {"lower", axis.edges().front()}, {"upper", axis.edges().back()}});
    else
      described["edges"] = axis.edges();
    return described;
  }

  /// UHI has the first axis outermost.
  json nested(StoredHistogram const& histogram, double const* cells, std::size_t axis = 0, std::size_t stride = 1) {
    std::size_t const size = histogram.axes[axis].bins() + 2, unused = histogram.binLabels.empty() ? 0 : 1;
    json rows = json::array();
    for (std::size_t bin = unused; bin < size - unused; ++bin)
      rows.push_back(axis + 1 == histogram.axes.size()
                         ? json(cells[bin * stride])
                         : nested(histogram, cells + bin * stride, axis + 1, stride * size));
    return rows;
  }

  json describe(StoredHistogram const& histogram, std::string const& job) {
    json described{{"uhi_schema", 1}};
    if (!histogram.about.empty())
      described["metadata"] = json::parse(histogram.about);
    described["metadata"]["title"] = histogram.title;
    described["writer_info"]["septum"] = {
        {"entries", histogram.entries}, {"weighted", histogram.isWeighted}, {"job", job}};
    if (!histogram.origins.empty())
      described["writer_info"]["septum"]["origins"] = histogram.origins;
    if (septum::internal::wasJobCutShort())
      described["writer_info"]["septum"]["incomplete"] = true;
    for (auto const& axis : histogram.axes)
      described["axes"].push_back(describeAxis(axis, histogram.binLabels));
    described["storage"] = {{"type", "weighted"},
                            {"values", nested(histogram, histogram.values.data())},
                            {"variances", nested(histogram, histogram.variances.data())}};
    return described;
  }

  std::string asText(json const& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }
}  // namespace

/// Takes the place of the TFileService for a name that ends in .json, and where there is no ROOT. It writes the job's
/// `septum::Histogram`s in the JSON format of UHI.
class JsonFileService {
public:
  static constexpr bool keepsNothingForEvents = true;

  JsonFileService(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry)
      : staged_(parameters.getParameter<std::string>("fileName")), book_(registry) {
    auto const name = parameters.getParameter<std::string>("fileName");
    if (!name.ends_with(".json") && !name.ends_with("/dev/null"))
      edm::LogWarning("TFileService") << "There is no ROOT here, so '" << name << "' will be a JSON file.";
    registry.watchJobSuccess([this] { write(); });
  }

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.setComment("Configure the TFileService instead. This takes its place where the file is to be JSON.");
    description.add<std::string>("fileName");
    description.addUntracked<bool>("closeFileFast", false);
    description.addOptionalUntracked<bool>("isShard");
    descriptions.addDefault(description);
  }

private:
  void write() {
    std::ofstream file(staged_.temporaryPath());
    char const* separator = "\n";
    // By this, `merge` tells a copy of a file from another job's equal result.
    std::string const job = std::to_string(std::random_device{}()) + '-' + std::to_string(std::random_device{}());
    file << '{';
    book_.write([&](StoredHistogram const& histogram) {
      file << std::exchange(separator, ",\n") << asText(histogram.path) << ':' << asText(describe(histogram, job));
    });
    file << "\n}\n";
    file.close();
    if (!file)
      throw staged_.error(edm::errors::FileWriteError, "a write failed; the disk may be full");
    staged_.commitResult();
  }

  septum::internal::StagedFile staged_;
  septum::internal::HistogramBook book_;
};

DEFINE_FWK_SERVICE(JsonFileService);
