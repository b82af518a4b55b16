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
    known = std::make_shared<FileSums>(sumsOf(file, options_.dataSets[dataSet]));
    bool const hasCount = known->total.events != 0;
    if ((hasCount || known->total.weights != 0) && hasCounts_.emplace(dataSet, hasCount).first->second != hasCount)
      throw edm::Exception(edm::errors::Configuration)
          << "The data set '" << options_.dataSets[dataSet].name << "' cannot be normalised: '" << file->path()
          << (hasCount ? "' has a" : "' has no") << " genEventCount in its Runs, unlike its other files. Keep that "
          << "column in all skims, or give the data set its sumOfWeights.";
    return known;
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
    for (std::size_t const position : positions)
      total += statedWeights_[position] =
          static_cast<double>(InputFile(reader.paths()[position], options_.treeName).entries());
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
    std::uint64_t const begin = options_.skipEvents + processed_.first, end = begin + processed_.count;
    for (std::size_t index = 0; index != visits_.size() && (begin < end || processed_.endJob); ++index) {
      FileVisit const& visit = *visits_[index];
      std::uint64_t const first = visit.selectedBefore;
      if (first > end)
        break;
      std::uint64_t const selected =
          index + 1 != visits_.size() ? visits_[index + 1]->selectedBefore - first : reader.countSelected(visit);
      std::uint64_t const processed = std::clamp(first + selected, begin, end) - std::clamp(first, begin, end);
      double const share = selected != 0 ? static_cast<double>(processed) / static_cast<double>(selected)
                                         : first >= begin && (first < end || processed_.endJob);
      GeneratedSums sums = visit.sums->total;
      sums.weights += statedWeights_[visit.position];
      DataSetRecord& record = ledger_.recordOf(visit.dataSet);
      record.filesRead += share;
      record.eventsRead += static_cast<double>(processed);
      record.generatedEvents += share * sums.events;
      record.sumOfWeights += share * sums.weights;
      record.sumOfSquares += share * sums.squares;
    }
  }

}  // namespace septum::internal
