#include "FWCore/Input/src/GeneratedSums.h"

#include <algorithm>
#include <cmath>

#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/Input/src/EventNumbering.h"
#include "FWCore/Input/src/ShardSeal.h"

namespace septum::internal {

  namespace {
    constexpr char const* waysToGiveSum =
        "If it holds all the events that were generated for it, set isUnskimmed=True, and their weights are added up. "
        "Otherwise give the data set the sumOfWeights of all its events before the skim";
    constexpr char const* remakeWhole = "Make it again with a job that reads all its input";

    class SumFinder {
    public:
      SumFinder(std::shared_ptr<InputFile> const& file, DataSetDefinition const& dataSet)
          : events_(file), file_(*file), dataSet_(dataSet), sums_{.total = {}, .columns = SumColumns(dataSet.weight)} {}

      FileSums find(Origins const& origins) && {
        requireWhole();
        requireWeights();
        if (dataSet_.isData || dataSet_.sumOfWeights)
          return std::move(sums_);
        ScopeTableReader const& runs = file_.scopes(edm::InRun);
        auto const generated = sumOf(runs, sums_.columns.events), weights = sumOf(runs, sums_.columns.weights);
        // NanoAODOutputModule marks its Runs or, if its input had none, lists only their numbers.
        bool const isFromSeptum =
            file_.description ||
            (runs.table && (runs.inputColumns.empty() || runs.describe(partialField).notes.title == partialTitle));
        auto const entries = static_cast<double>(events_->entries());
        if (generated.value_or(entries) < entries)
          refuse("has more events than its Runs say were generated, so their sums do not cover all of it",
                 "Give the data set its sumOfWeights");
        if ((generated && !std::ranges::all_of(origins, &Origin::hasCount)) ||
            (weights && !dataSet_.weight.empty() && !std::ranges::all_of(origins, &Origin::hasWeights)))
          refuse(
              "was joined from files of which only some had sums in their Runs, or by hadd from files that had them "
              "in different branches",
              "Skim in a job that has this data set, which records the sums, and join with septum merge; or give the "
              "data set its sumOfWeights");
        if (weights)
          sums_.total = {generated.value_or(0), *weights, sumOf(runs, sums_.columns.squares).value_or(0)};
        else if (generated ? *generated != entries : isFromSeptum)
          refuse("may be a skim, and its Runs have no " + sums_.columns.weights,
                 "Skim in a job that has this data set, which records the sum; or give the data set the sumOfWeights "
                 "of all its events before the skim");
        else if (!dataSet_.isUnskimmed && !generated)
          refuse("has no Runs with " + sums_.columns.weights, waysToGiveSum);
        else
          addUpEvents(runs.entries() == 0);
        return std::move(sums_);
      }

    private:
      [[noreturn]] void refuse(std::string const& problem, std::string const& remedy) const {
        throw edm::Exception(edm::errors::Configuration)
            << "The data set '" << dataSet_.name << "' cannot be normalised: '" << events_->path() << "' " << problem
            << ". " << remedy << '.';
      }

      // A lumi mask makes the runs of data partial, but never a lumi.
      void requireWhole() const {
        if (hasShardSeal(events_->path()))
          refuse("is one shard of a job's output", "Join the shards with septum merge, which checks that none is lost");
        if (file_.description && file_.description->isIncomplete)
          refuse("is incomplete: a signal cut its job short", remakeWhole);
        auto const arePartial = file_.scopes(dataSet_.isData ? edm::InLumi : edm::InRun).arePartial();
        if (std::ranges::count(arePartial, true) != 0)
          refuse("was written by a job that processed only a part of its input", remakeWhole);
      }

      void requireWeights() const {
        if (dataSet_.weight.empty() || events_->entries() == 0)
          return;
        auto const type = events_->find(dataSet_.weight).value_or(ColumnDescription{}).type;
        if (!type || !type->widensTo({Number::Double}))
          refuse(
              "has no column '" + dataSet_.weight + "' with one number for each event",
              "Keep it in the skim, name another as the data set's weight, or set weight=None if all events count 1");
      }

      /// None if no entry has it.
      std::optional<double> sumOf(ScopeTableReader const& runs, std::string const& name) const {
        auto const isFromInput = runs.entries() == 0 ? std::vector<bool>() : runs.areFromInput();
        std::vector<bool> isFound(isFromInput.size()), isAdded(isFromInput.size());
        double sum = 0;
        // One version of NanoAOD has a _ at the end of these names. A tree with entries of both has 0 under the other.
        for (auto const& column : {name, name + '_'}) {
          auto const type = std::ranges::count(runs.inputColumns, column) ? runs.describe(column).type : std::nullopt;
          if (!type || type->depth != 0)
            continue;
          Column const values = runs.read(column, *type);
          for (std::size_t entry = 0; entry != isFound.size(); ++entry)
            if (isFromInput[entry] && !isAdded[entry] && !values.isNull(entry)) {
              double const value = visit(type->element, [&]<class T>(T) { return double(values.value<T>(entry)); });
              isFound[entry] = true;
              isAdded[entry] = value != 0;
              sum += value;
            }
        }
        if (std::ranges::count(isFound, true) == 0)
          return std::nullopt;
        if (isFound != isFromInput)
          refuse("lacks " + name + " in some entries of its Runs", "Give the data set its sumOfWeights");
        if (!std::isfinite(sum))
          refuse("has no finite " + name + ", as after a job that processed only a part of its input", remakeWhole);
        return sum;
      }

      void addUpEvents(bool mustCarry) {
        constexpr std::uint64_t step = 1 << 16;
        if (events_->entries() == 0)
          return;
        EventNumbering::Columns idColumns{};
        EventNumbering const numbering(*events_, 1, idColumns);
        EventNumbering::Cursors ids;
        Column weights{{Number::Double}};
        auto cursor = events_->open({weightColumn, weights.type()});
        std::map<edm::RunNumber_t, GeneratedSums> byRun;
        Chunk chunk;
        for (chunk.file = events_; chunk.firstEntry != events_->entries(); chunk.firstEntry += chunk.size) {
          chunk.size = std::min(step, events_->entries() - chunk.firstEntry);
          numbering.readRunsAndLumis(chunk, ids);
          cursor.read(chunk.firstEntry, chunk.size, weights);
          GeneratedSums* ofRun = nullptr;
          for (std::size_t row = 0; row != chunk.size; ++row) {
            auto const weight = weights.value<double>(row);
            if (weights.isNull(row) || !std::isfinite(weight))
              refuse("has no finite weight at entry " + std::to_string(chunk.firstEntry + row), "Leave the file out");
            if (row == 0 || chunk.runs[row] != chunk.runs[row - 1])
              ofRun = &byRun[chunk.runs[row]];
            ofRun->add({1, weight, weight * weight});
          }
        }
        for (auto const& [run, sums] : byRun)
          sums_.total.add(sums);
        if (mustCarry)
          sums_.toCarry = std::move(byRun);
      }

      std::shared_ptr<InputFile> const events_;
      EventFile const file_;
      DataSetDefinition const& dataSet_;
      FileSums sums_;
    };
  }  // namespace

  SumColumns::SumColumns(std::string const& weight)
      : weights(weight.empty()          ? events
                : weight == "genWeight" ? "genEventSumw"
                                        : "sumw_" + plainName(weight)),
        squares(weight.empty()          ? events
                : weight == "genWeight" ? "genEventSumw2"
                                        : "sumw2_" + plainName(weight)) {}

  FileSums sumsOf(std::shared_ptr<InputFile> const& file, Origins const& origins, DataSetDefinition const& dataSet) {
    return SumFinder(file, dataSet).find(origins);
  }

}  // namespace septum::internal
