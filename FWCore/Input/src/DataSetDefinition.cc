#include "FWCore/Input/src/DataSetDefinition.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace septum::internal {

  namespace {
    bool isFolderName(std::string const& name) {
      auto const isLetter = [](unsigned char letter) { return letter < 128 && std::isalnum(letter); };
      return !name.empty() && isLetter(name.front()) && std::ranges::all_of(name, [&](char letter) {
        return isLetter(letter) || std::string_view("_-+.").find(letter) != std::string_view::npos;
      });
    }

    bool isPositive(double number) { return std::isfinite(number) && number > 0; }

    DataSetDefinition readDataSet(edm::ParameterSet const& parameters, unsigned index) {
      auto const get = [&]<class T>(char const* name, T const& otherwise) {
        return parameters.getUntrackedParameter<T>(name, otherwise);
      };
      bool const isData = get("isData", false);
      DataSetDefinition const set{
          {get("name", std::string()), get("label", std::string()), index, isData, get("crossSection", 0.),
           get("luminosity", 0.)},
          get("fileNames", std::vector<std::string>()),
          isData ? "" : get("weight", std::string("genWeight")),
          get("isUnskimmed", false),
          parameters.exists("sumOfWeights") ? std::optional(get("sumOfWeights", 0.)) : std::nullopt};

      auto const require = [&](bool holds, std::string const& problem) {
        if (!holds)
          throw edm::Exception(edm::errors::Configuration) << "The data set '" << set.name << "' " << problem << '.';
      };
      require(isFolderName(set.name), "needs a name of letters, digits and inner _ - + . for its folder of histograms");
      require(!set.fileNames.empty(), "has no files");
      for (std::string const name : {"crossSection", "weight", "isUnskimmed", "sumOfWeights"})
        require(!isData || !parameters.exists(name), "is of data, and " + name + " is for simulation");
      require(isData || !parameters.exists("luminosity"), "is of simulation, and luminosity is for data");
      require(isData || isPositive(set.crossSection), "needs a crossSection above 0, in pb");
      require(set.luminosity == 0 || isPositive(set.luminosity), "needs a luminosity above 0, in 1/pb, or none");
      require(isPositive(set.sumOfWeights.value_or(1)), "needs a sumOfWeights above 0, or none");
      require(!set.isUnskimmed || !set.sumOfWeights, "has both isUnskimmed and sumOfWeights. Give one of them");
      return set;
    }
  }  // namespace

  void describeDataSets(edm::ParameterSetDescription& source) {
    edm::ParameterSetDescription set;
    set.addUntracked<std::string>("name");
    set.addUntracked<std::string>("label", "")->setComment("For legends; by default the name.");
    set.addUntracked<std::vector<std::string>>("fileNames");
    set.addUntracked<bool>("isData");
    set.addOptionalUntracked<double>("luminosity")->setComment("Of data, in 1/pb.");
    set.addOptionalUntracked<double>("crossSection")->setComment("Of simulation, in pb.");
    set.addOptionalUntracked<std::string>("weight")->setComment("A column: by default genWeight; empty for none.");
    set.addOptionalUntracked<bool>("isUnskimmed")->setComment("Adds up the weights of files that state no sum.");
    set.addOptionalUntracked<double>("sumOfWeights")->setComment("Of all its files, before any skim.");
    source.addVPSetUntracked("dataSets", set, {})->setComment("In place of fileNames.");
  }

  std::vector<DataSetDefinition> readDataSets(edm::ParameterSet const& source) {
    std::vector<DataSetDefinition> sets;
    for (auto const& parameters : source.getUntrackedParameterSetVector("dataSets")) {
      auto set = readDataSet(parameters, static_cast<unsigned>(sets.size()));
      if (std::ranges::count(sets, set.name, &DataSet::name) != 0)
        throw edm::Exception(edm::errors::Configuration) << "Two data sets are called '" << set.name << "'.";
      sets.push_back(std::move(set));
    }
    if (sets.empty())
      return sets;
    if (!source.getUntrackedParameter<std::vector<std::string>>("fileNames").empty())
      throw edm::Exception(edm::errors::Configuration)
          << "The source has both fileNames and dataSets. Put those files into a data set.";
    for (auto const* const name : {"eventsToProcess", "eventsToSkip"})
      if (!source.getUntrackedParameter<std::vector<edm::EventRange>>(name).empty())
        throw edm::Exception(edm::errors::Configuration)
            << name << " cannot be used with dataSets, whose events may share their ids, and must all be counted. "
            << "Select with a filter, or read the files with fileNames.";
    return sets;
  }

}  // namespace septum::internal
