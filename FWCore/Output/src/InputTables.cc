#include "FWCore/Output/src/InputTables.h"

#include <algorithm>

#include "FWCore/Output/src/FileCoverage.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    constexpr edm::BranchType scopeBranches[] = {edm::InLumi, edm::InRun};

    std::string howToDrop(std::string const& column) {
      return "end outputCommands with 'drop *_source_" + column + "_*'";
    }
  }  // namespace

  void InputTables::openedEarly(std::shared_ptr<FileVisit> visit, std::optional<FileDescription> const& description) {
    earlyFiles_.emplace_back(std::move(visit), description);
  }

  std::string InputTables::storedTypeOf(std::string const& column) const {
    auto const found = earlyFiles_.empty() ? std::nullopt : open(*earlyFiles_.back().first)->find(column);
    return found ? found->storedType : "";
  }

  std::shared_ptr<InputFile> InputTables::open(FileVisit const& visit) const {
    auto file = visit.file.lock();
    return file ? file : std::make_shared<InputFile>(visit.path, options_.treeName);
  }

  std::vector<InputTables::TableColumn>& InputTables::columnsOf(edm::BranchType branch) {
    if (!std::exchange(hasColumns_, true))
      chooseColumns();
    return tables_[branch].columns;
  }

  // Every shard opens the same files before it is planned, so all have the same columns.
  void InputTables::chooseColumns() {
    for (auto const branch : scopeBranches)
      for (auto const& [visit, description] : earlyFiles_) {
        auto const file = open(*visit);
        FileTable const here(*file, description, branch);
        if (!here.table)
          continue;
        tables_[branch].firstFile = visit->path;
        for (std::string const& name : here.columns)
          if (auto const type = here.describe(name).type; type && !inputCommands_.dropsByName(name))
            tables_[branch].columns.push_back({name, *type});
        break;
      }
  }

  void InputTables::start() {
    isStarted_ = true;
    for (auto const& [visit, description] : std::exchange(earlyFiles_, {}))
      opened(*open(*visit), visit, description);
  }

  void InputTables::opened(InputFile const& file,
                           std::shared_ptr<FileVisit> visit,
                           std::optional<FileDescription> const& description) {
    if (!isStarted_)
      return;
    Listing listing{std::move(visit)};
    for (auto const branch : scopeBranches)
      try {
        FileTable const here(file, description, branch);
        if (file.entries() > 0 || here.entries() > 0)
          requireColumns(branch, here, file);
        if (here.entries() > 0)
          listing.parts[branch] = read(branch, here);
        listing.visit->wantsMarks |= !listing.parts[branch].ids.empty();
      } catch (cms::Exception& error) {
        error.addContext(std::string("Copying the input's table '") + tableNames[branch] + "'");
        throw;
      }
    if (listing.visit->wantsMarks)
      listings_.push_back(std::move(listing));
  }

  void InputTables::requireColumns(edm::BranchType branch, FileTable const& here, InputFile const& file) const {
    std::vector<std::string> missing;
    for (TableColumn const& column : tables_[branch].columns)
      if (column.isWanted && std::ranges::count(here.columns, column.name) == 0)
        missing.push_back(column.name);
    if (!missing.empty())
      throw edm::Exception(edm::errors::ProductNotFound)
          << "The file '" << file.path() << "' lacks these columns of '" << tableNames[branch] << "', which '"
          << tables_[branch].firstFile << "' has: " << join(missing) << ".\nRead it in a job of its own, or "
          << howToDrop(missing.front()) << " and the like.";
  }

  InputTables::Listing::Part InputTables::read(edm::BranchType branch, FileTable const& here) {
    Table& table = tables_[branch];
    std::string const& path = here.table->path();
    for (std::string const& name : here.columns)
      if (std::ranges::count(table.columns, name, &TableColumn::name) == 0 && !inputCommands_.dropsByName(name)) {
        auto const column = here.describe(name);
        table.leftOut.try_emplace(name, column.type ? "'" + path + "' has it, and the job's first file does not"
                                                    : "its type, " + column.storedType + ", is not supported");
      }

    Listing::Part part;
    for (auto const& [name, type, isWanted] : table.columns) {
      Column& column = part.rows.emplace_back(type);
      if (isWanted)
        here.table->open({name, type}).read(0, here.entries(), column);
      if (column.hasNulls())
        throw edm::Exception(edm::errors::UnimplementedFeature)
            << "The column '" << name << "' of '" << path << "' holds a null, and copying one is not supported. To "
            << "leave it out, " << howToDrop(name) << '.';
    }

    Chunk all;
    all.file = here.table;
    all.size = here.entries();
    EventNumbering::Columns idColumns{};
    EventNumbering::Cursors cursors;
    EventNumbering(*here.table, 1, idColumns).readRunsAndLumis(all, cursors);
    auto const isFromInput = here.areFromInput();
    for (std::size_t row = 0; row != all.size; ++row)
      if (isFromInput[row]) {
        part.ids.push_back(scopeId(branch, {all.runs[row], all.lumis[row], 0}));
        part.positions.push_back(row);
      }
    return part;
  }

  InputTables::Table const& InputTables::finished(edm::BranchType branch) {
    if (!std::exchange(isFinished_, true))
      for (Listing const& listing : listings_)
        chooseEntries(listing);
    return tables_[branch];
  }

  void InputTables::chooseEntries(Listing const& listing) {
    FileCoverage const coverage(*listing.visit, listing.parts[edm::InLumi].ids, options_, processed_);
    for (auto const branch : scopeBranches) {
      auto const& [ids, positions, rows] = listing.parts[branch];
      bool isPartial = false;
      for (std::size_t index = 0; index != ids.size(); ++index) {
        auto const verdict = coverage.of(branch, ids[index]);
        isPartial |= verdict.isPartial;
        if (verdict.isCarried)
          tables_[branch].entries.push_back({ids[index], &rows, positions[index]});
      }
      if (isPartial)
        tables_[branch].partialFiles.push_back(listing.visit->path);
    }
  }

}  // namespace septum::internal
