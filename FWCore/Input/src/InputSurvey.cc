#include "FWCore/Input/src/InputSurvey.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"

namespace septum::internal {

  namespace {
    /// A large column is taken to hold nulls, since to read it twice costs more than to record that it has none.
    bool seemsToHoldNulls(InputFile& file, std::string const& name) try {
      constexpr std::uint64_t mostBytesRead = 4 << 20;
      auto const type = file.find(name).value_or(ColumnDescription{}).type;
      if (!type)
        return true;
      auto cursor = file.open({name, *type});
      if (cursor.bytes() > mostBytesRead)
        return true;
      Column column{*type};
      cursor.read(0, file.entries(), column);
      return column.hasNulls();
    } catch (edm::Exception const&) {
      return true;  // damage matters only if the job reads those entries
    }
  }  // namespace

  struct InputSurvey::FileContent {
    struct Item {
      std::string name;
      ColumnDescription stored;
      bool mayHoldNulls;
    };

    std::unique_ptr<InputFile> ownFile;
    std::unique_ptr<EventFile> file;
    std::vector<Item> columns;
    std::exception_ptr error;
  };

  InputSurvey::InputSurvey(EventReader const& reader,
                           EventReader::Options const& options,
                           std::optional<std::uint64_t> maxEvents,
                           Visitor const& visitor)
      : treeName_(options.treeName) {
    // The file after the last event counts if no event is wanted, since the job has opened it.
    std::uint64_t const enough = maxEvents && options.selection.acceptsAll()
                                     ? options.skipEvents + std::max<std::uint64_t>(*maxEvents, 1)
                                     : ~std::uint64_t{};
    auto const& paths = reader.paths();
    auto const threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    std::uint64_t entries = 0;
    for (std::size_t next = 0; next != paths.size() && entries < enough;) {
      // No more than have been seen already, so that a job that needs few files opens few.
      std::vector<FileContent> contents(std::min({next + 1, threads, paths.size() - next}));
      tbb::parallel_for(std::size_t{0}, contents.size(),
                        [&](std::size_t index) { contents[index] = look(paths[next + index], reader.file()); });
      for (auto content = contents.begin(); content != contents.end() && entries < enough; ++content, ++next)
        try {
          if (content->error)
            std::rethrow_exception(content->error);
          if (auto const& description = content->file->description)
            visitor(*content->file, *description);
          add(*content);
          entries += content->file->events.entries();
        } catch (NewerFormatError const&) {
          throw;
        } catch (edm::Exception const& error) {
          if (!options.skipBadFiles || error.categoryCode() == edm::errors::Configuration)
            throw;
          badFiles_.emplace(paths[next], std::current_exception());
        }
    }
    for (UnitedColumn& column : columns_)
      if (auto const use = otherUses_.find(column.name); use != otherUses_.end())
        column.conflict = "it is a column of some files, and part of a product in '" + use->second + "'";
  }

  InputSurvey::FileContent InputSurvey::look(std::string const& path, InputFile* openFile) const {
    FileContent content;
    try {
      if (!openFile || openFile->path() != path)
        content.ownFile = std::make_unique<InputFile>(path, treeName_);
      InputFile const& file = content.ownFile ? *content.ownFile : *openFile;
      content.file = std::make_unique<EventFile>(file);
      for (std::string const& name : content.file->inputColumns())
        content.columns.push_back({name, file.find(name).value_or(ColumnDescription{}),
                                   !content.file->description && file.entries() > 0 && file.mayHoldNulls(name)});
    } catch (...) {
      content.error = std::current_exception();
    }
    return content;
  }

  void InputSurvey::add(FileContent const& content) {
    InputFile const& file = content.file->events;
    for (auto const& [name, stored, mayHoldNulls] : content.columns) {
      unite(name, stored, file);
      if (mayHoldNulls)
        suspects_[file.path()].push_back(findings_.at(name).position);
    }
    filesWithEvents_ += file.entries() > 0;
    auto const& description = content.file->description;
    bool const tellsKind = description && description->formatVersion > 1;
    auto const telling = file.find(tellsKind ? realDataPath : "run").value_or(ColumnDescription{}).type;
    mayHaveRealData_ |= telling && telling->depth == 0;
    for (auto const& [name, field] : content.file->presenceFields())
      withPresence_.insert(name);
    if (!description)
      return;
    for (std::string const& name : description->ownColumns(edm::InEvent))
      otherUses_.try_emplace(name, file.path());
  }

  void InputSurvey::unite(std::string const& name, ColumnDescription const& stored, InputFile const& file) {
    auto const [known, isNew] = findings_.try_emplace(name, Findings{columns_.size()});
    if (isNew)
      columns_.push_back({name, stored.type, stored.storedType});
    columns_[known->second.position].notes.complete(stored.notes);
    // The type of a column without values is often a guess of its writer.
    if (file.entries() == 0 || stored.hasNoValues())
      return;
    Findings& findings = known->second;
    UnitedColumn& column = columns_[findings.position];
    auto const typeName = [&] { return stored.type ? stored.type->name() : stored.storedType; };
    if (findings.filesWithValues++ == 0) {
      column.type = stored.type;
      column.storedType = stored.storedType;
      findings.firstPath = file.path();
      findings.firstType = typeName();
    } else if (column.type != stored.type && column.conflict.empty()) {
      if (auto const common = column.type && stored.type ? commonType(*column.type, *stored.type) : std::nullopt)
        column.type = common;
      else
        column.conflict = "no type holds both its " + findings.firstType + " in '" + findings.firstPath + "' and its " +
                          typeName() + " in '" + file.path() + "'";
    }
  }

  std::set<std::string> InputSurvey::sometimesAbsent(std::set<std::string> const& names) const {
    std::set<std::string> absent;
    for (std::string const& name : names)
      if (findings_.at(name).filesWithValues < filesWithEvents_ || withPresence_.contains(name))
        absent.insert(name);
    for (auto const& [path, positions] : suspects_) {
      std::optional<InputFile> file;
      for (std::size_t const position : positions)
        if (std::string const& name = columns_[position].name; names.contains(name) && !absent.contains(name))
          if (seemsToHoldNulls(file ? *file : file.emplace(path, treeName_), name))
            absent.insert(name);
    }
    return absent;
  }

  void InputSurvey::requireSurveyed(std::string const& path) const {
    if (auto const bad = badFiles_.find(path); bad != badFiles_.end())
      std::rethrow_exception(bad->second);
  }

}  // namespace septum::internal
