#include "FWCore/Input/src/DataSetAccounts.h"

#include <algorithm>
#include <ranges>

#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/EventFormat/interface/EventFile.h"

namespace septum::internal {

  namespace {
    Ledger& requireLedger() {
      if (auto* const ledger = Ledger::ofJob())
        return *ledger;
      throw edm::Exception(edm::errors::Configuration, "A source with dataSets needs the service DataSetService.");
    }

    auto positionsOf(EventReader const& reader, unsigned dataSet) {
      return std::views::iota(reader.firstPathOf(dataSet), reader.firstPathOf(dataSet + 1));
    }
  }  // namespace

  DataSetAccounts::DataSetAccounts(EventReader::Options options)
      : options_(std::move(options)), ledger_(requireLedger()) {}

  EventReader::Options DataSetAccounts::watching(EventReader::Options options) {
    options.onNewFile = [this, next = std::move(options.onNewFile)](InputFile& file, auto const& visit) {
      visit->sums = sumsAt(visit->position, visit->file.lock(), visit->dataSet);
      visits_.push_back(visit);
      next(file, visit);
    };
    return options;
  }

  std::shared_ptr<FileSums const> DataSetAccounts::sumsAt(std::size_t position,
                                                          std::shared_ptr<InputFile> const& file,
                                                          unsigned dataSet) {
    auto& known = sums_[position];
    if (known)
      return known;
    Origins const origins = originsOf(*file);
    known = std::make_shared<FileSums>(sumsOf(file, origins, options_.dataSets[dataSet]));
    refuseOverlap(origins_[position] = toCompare(origins, *file, options_.dataSets[dataSet]), file->path());
    bool const hasCount = known->total.events != 0;
    if ((hasCount || known->total.weights != 0) && hasCounts_.emplace(dataSet, hasCount).first->second != hasCount)
      throw edm::Exception(edm::errors::Configuration)
          << "The data set '" << options_.dataSets[dataSet].name << "' cannot be normalised: '" << file->path()
          << (hasCount ? "' has a" : "' has no") << " genEventCount in its Runs, unlike its other files. Keep that "
          << "column in all skims, or give the data set its sumOfWeights.";
    return known;
  }

  Origins DataSetAccounts::toCompare(Origins origins, InputFile const& file, DataSetDefinition const& dataSet) const {
    Origins ofSums;
    for (Origin& origin : origins) {
      origin.isCompared &= options_.refusesDuplicateFiles;
      // Each skim of a file has all its sums, whichever events it has kept. Another data set may have them again.
      if (origin.isCompared && !dataSet.isData && !dataSet.sumOfWeights)
        ofSums.push_back({.id = digestOf(dataSet.name, origin.id), .begin = origin.begin, .end = origin.end});
      origin.isCompared &= file.entries() != 0;
    }
    origins.insert(origins.end(), ofSums.begin(), ofSums.end());
    return origins;
  }

  void DataSetAccounts::refuseOverlap(Origins const& origins, std::string const& path) {
    for (Origin const& origin : origins) {
      for (auto [each, end] = met_.equal_range(origin.id); each != end; ++each)
        if (auto const& [earlier, itsPath] = each->second; origin.overlaps(earlier))
          throw edm::Exception(edm::errors::Configuration)
              << (itsPath == path ? "The input file '" + path + "' was joined from files that stem"
                                  : "The input files '" + itsPath + "' and '" + path + "' stem")
              << " from the same file, as a file and its skim do, so events or sums of weights would be counted twice. "
              << "Leave one out or, if that is meant, set the source's duplicateCheckMode to 'noDuplicateCheck'.";
      if (origin.isCompared)
        met_.emplace(origin.id, std::pair(origin, path));
    }
  }

  void DataSetAccounts::open(EventReader const& reader) {
    for (DataSetDefinition const& dataSet : options_.dataSets) {
      ledger_.addDataSet(dataSet, positionsOf(reader, dataSet.index).size());
      if (dataSet.sumOfWeights)
        shareOut(reader, dataSet);
    }
  }

  void DataSetAccounts::shareOut(EventReader const& reader, DataSetDefinition const& dataSet) try {
    auto const positions = positionsOf(reader, dataSet.index);
    double total = 0;
    Origins origins;
    for (std::size_t const position : positions) {
      InputFile const file(reader.paths()[position], options_.treeName);
      total += statedWeights_[position] = static_cast<double>(file.entries());
      std::ranges::move(readOrigins(file).value_or(Origins()), std::back_inserter(origins));
    }
    if (!areWhole(std::move(origins)))
      throw edm::Exception(edm::errors::Configuration)
          << "The sumOfWeights of the data set '" << dataSet.name << "' would not hold: its files were written by jobs "
          << "that processed only a part of their input. Make them again with jobs that read it all.";
    for (std::size_t const position : positions) {
      double& weights = statedWeights_[position];
      weights =
          dataSet.sumOfWeights.value_or(0) * (total > 0 ? weights / total : 1 / static_cast<double>(positions.size()));
    }
  } catch (cms::Exception& error) {
    error.addContext("Opening the files of the data set '" + dataSet.name +
                     "', of which none can be skipped, since its sumOfWeights is that of them all");
    throw;
  }

  void DataSetAccounts::checkOutputs(InputDemand const& demand) const {
    if (demand.outputCommands.empty())
      return;
    if (options_.dataSets.size() > 1)
      throw edm::Exception(edm::errors::Configuration)
          << "An output module would mix the job's " << options_.dataSets.size() << " data sets, and their sums of "
          << "weights, in one file. Skim each data set in a job of its own.";
    DataSetDefinition const& dataSet = options_.dataSets[0];
    bool const mayLoseEvents =
        demand.maxEvents >= 0 || options_.skipEvents > 0 || (dataSet.isData && options_.skipBadFiles);
    if (mayLoseEvents && (dataSet.sumOfWeights || dataSet.luminosity > 0))
      throw edm::Exception(edm::errors::Configuration)
          << "The " << (dataSet.isData ? "luminosity" : "sumOfWeights") << " of the data set '" << dataSet.name
          << "' would not hold for an output of only some of its events. Leave out maxEvents, skipEvents and "
             "skipBadFiles, or read the files with fileNames.";
  }

  void DataSetAccounts::tryFirstFiles(EventReader const& reader) {
    for (DataSetDefinition const& dataSet : options_.dataSets)
      try {
        std::size_t const position = reader.firstPathOf(dataSet.index);
        if (sums_.contains(position))
          continue;
        auto const file = reader.tryFile(position);
        sumsAt(position, file, dataSet.index);
      } catch (edm::Exception& error) {
        if (options_.skipBadFiles && error.categoryCode() == edm::errors::FileOpenError)
          continue;
        error.addContext("Trying the first file of the data set '" + dataSet.name + "'");
        throw;
      }
  }

  void DataSetAccounts::announce(unsigned dataSet) { ledger_.announce(dataSet); }

  void DataSetAccounts::close(EventReader const& reader) {
    auto const stretches = stretchesRead(visits_, reader, options_.skipEvents, processed_);
    std::vector<Origins> origins(options_.dataSets.size());
    for (ReadStretch const& stretch : stretches) {
      FileVisit const& visit = *stretch.visit;
      double const share =
          stretch.selected != 0 ? static_cast<double>(stretch.processed) / static_cast<double>(stretch.selected) : 1;
      std::ranges::move(partOf(origins_.at(visit.position), stretch.begin, stretch.end),
                        std::back_inserter(origins[visit.dataSet]));
      GeneratedSums sums = visit.sums->total;
      sums.weights += statedWeights_[visit.position];
      DataSetRecord& record = ledger_.recordOf(visit.dataSet);
      record.filesRead += share;
      record.eventsRead += static_cast<double>(stretch.processed);
      record.generatedEvents += share * sums.events;
      record.sumOfWeights += share * sums.weights;
      record.sumOfSquares += share * sums.squares;
    }
    for (DataSetDefinition const& dataSet : options_.dataSets) {
      Origins& own = origins[dataSet.index];
      // These show an overlap also where files may be listed twice.
      for (Origin const& stretch : listOrigins(stretches, reader, dataSet.index))
        own.push_back({.id = digestOf(dataSet.name, stretch.id), .begin = stretch.begin, .end = stretch.end});
      DataSetRecord& record = ledger_.recordOf(dataSet.index);
      record.areOriginsWhole = areWhole(own);
      std::ranges::transform(joined(std::move(own)), std::back_inserter(record.origins), &Origin::asText);
    }
  }

}  // namespace septum::internal
