#include "FWCore/Input/src/TableCollector.h"

#include <algorithm>

#include "FWCore/Input/src/FileCoverage.h"
#include "FWCore/Input/src/GeneratedSums.h"

namespace septum::internal {

  namespace {
    constexpr edm::BranchType scopeBranches[] = {edm::InLumi, edm::InRun};

    /// Joined with others, a file without sums would seem to be covered by theirs.
    void noteSums(Origins& origins, InputTables::Values const& runs, bool hasRuns) {
      auto const has = [&](std::string const& start) {
        auto const next = runs.lower_bound(start);
        return next != runs.end() && next->first.starts_with(start);
      };
      for (Origin& origin : origins)
        // A shard may have left all its entries to others.
        if (origin.isCompared && (hasRuns || origin.skims.empty())) {
          origin.hasCount &= has("genEventCount");
          origin.hasWeights &= runs.contains("genEventSumw") || has("genEventSumw_") || has("sumw_");
        }
    }
  }  // namespace

  void TableCollector::openedEarly(std::shared_ptr<FileVisit> visit,
                                   std::optional<FileDescription> const& description) {
    earlyFiles_.emplace_back(std::move(visit), description);
  }

  std::shared_ptr<InputFile> TableCollector::open(FileVisit const& visit) const {
    auto file = visit.file.lock();
    return file ? file : std::make_shared<InputFile>(visit.path, options_.treeName);
  }

  std::vector<TableCollector::TableColumn> const& TableCollector::firstColumns(edm::BranchType branch) {
    if (!std::exchange(hasColumns_, true))
      chooseColumns();
    return tables_[branch].columns;
  }

  // Every shard opens the same files before it is planned, so all have the same columns.
  void TableCollector::chooseColumns() {
    for (auto const branch : scopeBranches)
      for (auto const& [visit, description] : earlyFiles_) {
        auto const file = open(*visit);
        ScopeTableReader const here(*file, description, branch);
        if (!here.isFromInput())
          continue;
        tables_[branch].isInInput = true;
        for (std::string const& name : here.inputColumns)
          if (auto const column = here.describe(name); column.type && !inputCommands_.dropsByName(name))
            tables_[branch].columns.push_back({name, *column.type, true, column.notes});
        break;
      }
  }

  void TableCollector::start() {
    isStarted_ = true;
    for (auto const& [visit, description] : std::exchange(earlyFiles_, {}))
      opened({*open(*visit), description}, visit);
  }

  void TableCollector::opened(EventFile const& file, std::shared_ptr<FileVisit> visit) {
    if (!isStarted_)
      return;
    Listing listing{std::move(visit)};
    if (auto const& sums = listing.visit->sums; sums && !sums->toCarry.empty())
      listing.parts[edm::InRun] = entriesFor(*sums, listing.visit->path);
    for (auto const branch : scopeBranches)
      try {
        if (auto const& here = file.scopes(branch); here.isFromInput() && here.entries() > 0)
          listing.parts[branch] = read(branch, here);
        tables_[branch].isInInput |= !listing.parts[branch].ids.empty();
        listing.visit->wantsMarks |= !listing.parts[branch].ids.empty();
      } catch (cms::Exception& error) {
        error.addContext(std::string("Copying the input's table '") + tableNames[branch] + "'");
        throw;
      }
    visits_.push_back(listing.visit);
    noteSums(fileOrigins_[listing.visit->position] = originsOf(file.events), listing.parts[edm::InRun].values,
             !listing.parts[edm::InRun].ids.empty());
    if (!listing.visit->wantsMarks)
      return;
    listing.lumis =
        file.description ? idsIn(file.scopes(edm::InLumi).table, edm::InLumi) : listing.parts[edm::InLumi].ids;
    listings_.push_back(std::move(listing));
  }

  void TableCollector::forgetFiles() {
    listings_.clear();
    visits_.clear();
  }

  void TableCollector::noteProcessed(ProcessedEvents const& events, EventReader const& reader) {
    processed_ = events;
    reader_ = &reader;
  }

  bool TableCollector::isWanted(std::string const& column) const {
    return !inputCommands_.dropsByName(column) &&
           std::ranges::any_of(outputCommands_, [&](KeepRules const& rules) { return !rules.dropsByName(column); });
  }

  void TableCollector::addColumn(edm::BranchType branch,
                                 std::string const& name,
                                 ColumnType type,
                                 std::string const& path) {
    auto& columns = tables_[branch].columns;
    auto const known = std::ranges::find(columns, name, &TableColumn::name);
    if (known == columns.end())
      return columns.push_back({name, type});
    auto const common = commonType(known->type, type);
    if (!common)
      throw edm::Exception(edm::errors::ProductNotFound)
          << "No type holds both the " << type.name() << " of the column '" << name << "' in '" << path << "' and the "
          << known->type.name() << " in earlier files. Read that file in a job of its own, or end outputCommands with "
          << "'drop *_source_" << name << "_*'.";
    known->type = *common;
  }

  TableCollector::Listing::Part TableCollector::read(edm::BranchType branch, ScopeTableReader const& here) {
    Listing::Part part;
    for (std::string const& name : here.inputColumns) {
      if (!isWanted(name))
        continue;
      if (auto const column = here.describe(name); column.type) {
        addColumn(branch, name, *column.type, here.table->path());
        std::ranges::find(tables_[branch].columns, name, &TableColumn::name)->notes.complete(column.notes);
        part.values.emplace(name, here.read(name, *column.type));
      } else {
        tables_[branch].leftOut.try_emplace(name, "its type, " + column.storedType + ", is not supported");
      }
    }
    part.arePartial = here.arePartial();
    auto const ids = idsIn(here.table, branch);
    auto const isFromInput = here.areFromInput();
    for (std::size_t row = 0; row != ids.size(); ++row)
      if (isFromInput[row]) {
        part.ids.push_back(ids[row]);
        part.positions.push_back(row);
      }
    return part;
  }

  // As if the file had had them in its Runs.
  TableCollector::Listing::Part TableCollector::entriesFor(FileSums const& sums, std::string const& path) {
    Listing::Part part;
    auto const add = [&]<class T>(std::string const& name, double GeneratedSums::* member, T) {
      Column values{{numberOf<T>()}};
      for (auto const& [run, ofRun] : sums.toCarry)
        appendNumber(values, static_cast<T>(ofRun.*member));
      if (isWanted(name) && part.values.emplace(name, std::move(values)).second)
        addColumn(edm::InRun, name, {numberOf<T>()}, path);
    };
    add(sums.columns.events, &GeneratedSums::events, std::int64_t{});
    add(sums.columns.weights, &GeneratedSums::weights, double{});
    add(sums.columns.squares, &GeneratedSums::squares, double{});
    for (auto const& [run, ofRun] : sums.toCarry) {
      part.positions.push_back(part.ids.size());
      part.ids.emplace_back(run, 0, 0);
    }
    part.arePartial.resize(part.ids.size());
    return part;
  }

  TableCollector::Table const& TableCollector::finished(edm::BranchType branch) {
    if (!std::exchange(isFinished_, true))
      for (Listing const& listing : listings_)
        chooseEntries(listing);
    return tables_[branch];
  }

  void TableCollector::chooseEntries(Listing const& listing) {
    FileCoverage const coverage(*listing.visit, listing.lumis, options_, processed_);
    for (auto const branch : scopeBranches) {
      auto const& [ids, positions, values, arePartial] = listing.parts[branch];
      Table& table = tables_[branch];
      std::size_t const before = table.entries.size();
      bool isPartial = false;
      for (std::size_t index = 0; index != ids.size(); ++index) {
        auto const verdict = coverage.of(branch, ids[index]);
        isPartial |= verdict.isPartial;
        if (verdict.isCarried)
          table.entries.push_back(
              {ids[index], &values, positions[index], verdict.isPartial || arePartial[positions[index]]});
      }
      if (isPartial)
        table.partialFiles.push_back(listing.visit->path);
      for (TableColumn& column : table.columns)
        column.isCarried |= table.entries.size() > before && values.contains(column.name);
    }
  }

  std::set<edm::EventID> const& TableCollector::partlyProcessed(edm::BranchType branch) {
    if (!partlyProcessed_) {
      auto& ids = partlyProcessed_.emplace();
      for (auto const& visit : visits_) {
        FileCoverage const coverage(*visit, {}, options_, processed_);
        for (auto const each : scopeBranches)
          std::ranges::copy(coverage.partialIds(each), std::inserter(ids[each], ids[each].end()));
      }
    }
    return (*partlyProcessed_)[branch];
  }

  Origins const& TableCollector::origins() { return origins_ ? *origins_ : origins_.emplace(findOrigins()); }

  Origins TableCollector::findOrigins() const {
    if (!reader_)
      return {Origin::gap()};
    auto const stretches = stretchesRead(visits_, *reader_, options_.skipEvents, processed_);
    Origins origins = listOrigins(stretches, *reader_, 0);
    if (stretches.empty() && processed_.endJob && processed_.countInJob == 0)
      origins.push_back(Origin::gap());
    for (auto const& [visit, selected, processed, begin, end] : stretches) {
      // A mask says which luminosity is left, and a list of events does not.
      if (options_.selection.needsEventNumbers() && selected != visit->entries)
        origins.push_back(Origin::gap());
      for (Origin& origin : partOf(fileOrigins_.at(visit->position), begin, end))
        // An original that a mask leaves out is not in the skim. A piece of one may be needed to complete others.
        if (selected != 0 || !origin.skims.empty() || !origin.isWhole() || visit->entries == 0)
          origins.push_back(std::move(origin));
    }
    return joined(std::move(origins));
  }

}  // namespace septum::internal
