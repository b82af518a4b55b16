#include "FWCore/Input/src/EventReader.h"

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Input/src/DuplicateFiles.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  EventReader::EventReader(Options options) : options_(std::move(options)), toSkip_(options_.skipEvents) {
    for (std::size_t set = 0; set != std::max<std::size_t>(options_.dataSets.size(), 1); ++set) {
      auto const paths = claimFiles(options_.dataSets.empty() ? options_.fileNames : options_.dataSets[set].fileNames);
      paths_.insert(paths_.end(), paths.begin(), paths.end());
      firstPaths_.push_back(paths_.size());
    }
    // Only to refuse: a file without events counts in each data set that has it.
    if (options_.refusesDuplicateFiles && options_.dataSets.size() > 1)
      withoutDuplicateFiles(paths_, [this](std::string const& path) { return hasEvents(path); });
    openNextFile();
    firstIdColumns_ = idColumns_;
  }

  EventReader::~EventReader() { closeFile(); }

  std::vector<std::string> EventReader::claimFiles(std::vector<std::string> const& fileNames) {
    std::vector<std::string> paths;
    for (auto const& fileName : fileNames)
      for (auto& path : expandFileName(fileName)) {
        // A misspelt name should not wait for hours of processing to be found.
        if (!options_.skipBadFiles)
          requireFile(path);
        claims_.emplace_back(path, FileClaim::Use::Input);
        paths.push_back(std::move(path));
      }
    if (!options_.refusesDuplicateFiles)
      return paths;
    return withoutDuplicateFiles(paths, [this](std::string const& path) { return hasEvents(path); });
  }

  unsigned EventReader::dataSetOf(std::size_t position) const {
    return static_cast<unsigned>(std::ranges::upper_bound(firstPaths_, position) - firstPaths_.begin() - 1);
  }

  EventSelection const& EventReader::selectionAt(std::size_t position) const {
    static EventSelection const all;
    return options_.dataSets.empty() || options_.dataSets[dataSetOf(position)].isData ? options_.selection : all;
  }

  std::shared_ptr<InputFile> EventReader::openAt(std::size_t position) const {
    auto file = std::make_shared<InputFile>(paths_[position], options_.treeName);
    if (!options_.dataSets.empty())
      file->addColumn(weightColumn, options_.dataSets[dataSetOf(position)].weight);
    return file;
  }

  void EventReader::enterDataSetOf(std::size_t position) {
    if (std::exchange(dataSet_, dataSetOf(position)) == dataSetOf(position))
      return;
    entriesBeforeDataSet_ = entriesSoFar_;
    idColumns_ = {};
  }

  bool EventReader::hasEvents(std::string const& path) const try {
    return InputFile(path, options_.treeName).entries() != 0;
  } catch (edm::Exception const&) {
    return false;
  }

  std::size_t EventReader::request(ColumnRequest const& request) {
    if (scan_)
      scan_->request(request);
    requests_.push_back(request);
    return requests_.size() - 1;
  }

  bool EventReader::findSelected() {
    if (chunk_)
      row_ = chunk_->nextSelected(row_);
    if (!chunk_ || row_ == chunk_->size) {
      if (!nextChunk())
        return false;
      row_ = chunk_->nextSelected(0);
    }
    endOfSelected_ = chunk_->nextDeselected(row_);
    return true;
  }

  bool EventReader::nextChunk() {
    leaveChunk();
    for (; scan_; openNextFile()) {
      if (toSkip_ != 0)
        toSkip_ -= scan_->skip(toSkip_);
      chunk_ = scan_->next(pace_, mostEvents_ - std::min(mostEvents_, given_));
      if (chunk_) {
        given_ += chunk_->selectedCount;
        return true;
      }
      if (scan_->hasSelectedNothing())
        reportUnselected(nextPath_ - 1);
    }
    return false;
  }

  void EventReader::leaveChunk() {
    chunk_.reset();
    row_ = endOfSelected_ = 0;
  }

  // Its chunks may be held for long, and a batch of a thousand events can come from as many files.
  void EventReader::closeFile() {
    if (auto const finished = scan_ ? scan_->file() : nullptr) {
      scan_.reset();
      finished->close();
    }
  }

  void EventReader::openNextFile() {
    closeFile();
    while (!scan_ && nextPath_ != paths_.size())
      open(nextPath_++);
    estimateEvents();
  }

  void EventReader::open(std::size_t position) {
    enterDataSetOf(position);
    std::shared_ptr<InputFile> file;
    try {
      file = stillOpen_ ? std::move(stillOpen_) : openAt(position);
      if (options_.inspect)
        options_.inspect(*file, dataSet_);
    } catch (NewerFormatError const&) {
      throw;
    } catch (edm::Exception const& error) {
      if (!options_.skipBadFiles)
        throw;
      edm::LogWarning("PoolSource") << error.message() << "\nIt is skipped, as skipBadFiles is set.";
      return requireAsIndexed(position, 0);
    }
    requireAsIndexed(position, file->entries());
    noteFileRead(file->path());
    auto visit = std::make_shared<FileVisit>(FileVisit{file->path(), file, file->entries(),
                                                       entriesSoFar_ - entriesBeforeDataSet_,
                                                       options_.skipEvents + given_ - toSkip_, position, dataSet_});
    if (options_.onNewFile)
      options_.onNewFile(*file, visit);
    if (file->entries() == 0) {
      if (!emptyFile_ && entriesSoFar_ == 0)
        emptyFile_ = std::move(file);
      return;
    }
    emptyFile_.reset();
    entriesSoFar_ += file->entries();
    scan_ = std::make_unique<FileScan>(std::move(file), std::move(visit), idColumns_, selectionAt(position), pool_);
    if (IdParts const madeUp = checkMadeUpIds(*scan_, position); options_.onMadeUpIds)
      options_.onMadeUpIds(madeUp);
    for (auto const& request : requests_)
      scan_->request(request);
  }

  IdParts EventReader::checkMadeUpIds(FileScan const& scan, std::size_t position) const {
    IdParts const needed = selectionAt(position).neededParts();
    IdParts const stored = options_.storedMadeUpIds ? options_.storedMadeUpIds(*scan.file()) : IdParts{};
    IdParts madeUp{};
    std::vector<std::string> missing;
    for (std::size_t part = 0; part != needed.size(); ++part) {
      madeUp[part] = stored[part] || !scan.numbering().reads(part);
      if (needed[part] && madeUp[part])
        missing.push_back(std::string("'") + idColumnNames[part] + "'");
    }
    if (!missing.empty())
      throw edm::Exception(edm::errors::Configuration)
          << "The source is to select events by their ids, but '" << scan.file()->path()
          << (stored == IdParts{} ? "' has" : "' comes from a file that had") << " no integer column "
          << join(missing, " or ")
          << ", so the selection would be applied to made-up numbers. Select with a filter that reads the file's own "
             "columns, or by position with skipEvents and maxEvents.";
    return madeUp;
  }

  void EventReader::reportUnselected(std::size_t position) {
    if (unselected_.insert(position).second)
      edm::LogWarning("UnselectedFile") << "The source's selection of runs, lumis or events leaves out all of '"
                                        << paths_[position] << "'.";
  }

  void EventReader::requireAsIndexed(std::size_t position, std::uint64_t entries) const {
    if (2 * position < notes_.size() && notes_[2 * position] != entries)
      throw openError(paths_[position], "it gives " + std::to_string(entries) + " entries, but gave " +
                                            std::to_string(notes_[2 * position]) + " when the shards were planned");
  }

  void EventReader::estimateEvents() const {
    if (!options_.selection.acceptsAll() || nextPath_ == 0)
      return;
    auto const entries = entriesSoFar_ * paths_.size() / nextPath_;
    noteEventsExpected(entries - std::min(entries, options_.skipEvents));
  }

  void EventReader::seek(SourceIndex const& index, std::uint64_t events) {
    if (index.notes.size() > 2 * paths_.size())
      throw edm::Exception(edm::errors::FileOpenError)
          << "There are fewer input files than the shards were planned for.";
    leaveChunk();
    auto const openPosition = nextPath_ - 1;
    notes_ = index.notes;
    toSkip_ = options_.skipEvents + events;
    given_ = events;
    pace_ = {};
    entriesSoFar_ = entriesBeforeDataSet_ = dataSet_ = 0;
    idColumns_ = firstIdColumns_;
    for (nextPath_ = 0; 2 * nextPath_ < notes_.size() && notes_[2 * nextPath_ + 1] <= toSkip_; ++nextPath_) {
      if (toSkip_ == 0)
        break;  // a file without events may still hold lumis, which go with the next event
      enterDataSetOf(nextPath_);
      entriesSoFar_ += notes_[2 * nextPath_];
      toSkip_ -= notes_[2 * nextPath_ + 1];
    }
    if (scan_ && nextPath_ == openPosition)
      stillOpen_ = std::exchange(scan_, nullptr)->file();
    openNextFile();
  }

}  // namespace septum::internal
