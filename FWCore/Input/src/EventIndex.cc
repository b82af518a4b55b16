// The part of EventReader that looks at files out of their turn, as to plan shards.

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  namespace {
    /// Skipping everything counts the events, and reads no more than their ids.
    std::uint64_t selectedIn(FileScan& scan) { return scan.skip(~std::uint64_t{}); }
  }  // namespace

  SourceIndex EventReader::makeIndex(std::uint64_t enough) {
    // The constructor has passed the files before the open one, and found no entries in them.
    SourceIndex index{.notes = std::vector<std::uint64_t>(2 * (nextPath_ - (scan_ ? 1 : 0)))};
    std::uint64_t total = 0;
    auto const add = [&](Count const count) {
      // Shards may pass over it.
      if (count.entries != 0 && count.selected == 0)
        reportUnselected(index.notes.size() / 2);
      index.notes.insert(index.notes.end(), {count.entries, count.selected});
      total += count.selected;
      index.events = total - std::min(total, options_.skipEvents);
    };
    auto const addOpenFile = [&] {
      add(scan_ ? Count{scan_->file()->entries(), selectedIn(*scan_)} : Count{});
      scan_.reset();
    };
    if (scan_)
      addOpenFile();
    while (index.events < enough && nextPath_ != paths_.size()) {
      // No more than have been counted already, so that a job that needs few files opens few.
      std::vector<std::optional<Count>> counts(std::min(nextPath_, paths_.size() - nextPath_));
      // A shard checks the count of each file that it opens, but none opens a file that skipEvents passes over.
      bool const isCheckedLater = total >= options_.skipEvents;
      tbb::parallel_for(std::size_t{0}, counts.size(),
                        [&](auto i) { counts[i] = countAlone(nextPath_ + i, isCheckedLater); });
      for (auto count = counts.begin(); count != counts.end() && index.events < enough; ++count, ++nextPath_)
        if (*count) {
          add(**count);
          enterDataSetOf(nextPath_);
          entriesSoFar_ += (*count)->entries;
        } else {
          open(nextPath_);
          addOpenFile();
        }
    }
    return index;
  }

  std::optional<EventReader::Count> EventReader::countAlone(std::size_t position, bool isCheckedLater) const try {
    std::string const& path = paths_[position];
    bool const selectsAll = selectionAt(position).acceptsAll();
    // A file that may be skipped must prove that it opens.
    if (selectsAll && isCheckedLater && !options_.skipBadFiles) {
      // Shards may pass over a file that is said to be empty.
      auto const entries = InputFile::statedEntries(path, options_.treeName).value_or(0);
      return entries != 0 ? std::optional(Count{entries, entries}) : std::nullopt;
    }
    auto const file = std::make_shared<InputFile>(path, options_.treeName);
    if (options_.skipBadFiles && options_.mayFailInspection && options_.mayFailInspection(*file))
      return std::nullopt;
    if (selectsAll || file->entries() == 0)
      return Count{file->entries(), file->entries()};
    auto idColumns = dataSetOf(position) == dataSet_ ? idColumns_ : EventNumbering::Columns{};
    ChunkPool pool;
    FileScan scan{file, std::make_shared<FileVisit>(), idColumns, selectionAt(position), pool};
    checkMadeUpIds(scan, position);
    if (!scan.numbering().reads(EventPart))
      return std::nullopt;
    return Count{file->entries(), selectedIn(scan)};
  } catch (std::exception const&) {
    return std::nullopt;
  }

  std::shared_ptr<InputFile> EventReader::tryFile(std::size_t position) const {
    auto file = openAt(position);
    if (file->entries() == 0)
      return file;
    EventNumbering::Columns idColumns{};
    ChunkPool pool;
    FileScan scan{file, std::make_shared<FileVisit>(), idColumns, selectionAt(position), pool};
    checkMadeUpIds(scan, position);
    for (auto const& request : requests_)
      scan.request(request);
    return file;
  }

  std::uint64_t EventReader::countSelected(FileVisit const& visit) const {
    EventSelection const& selection = selectionAt(visit.position);
    if (selection.acceptsAll() || visit.entries == 0)
      return visit.entries;
    EventNumbering::Columns idColumns{};
    ChunkPool pool;
    FileScan scan{openAt(visit.position), std::make_shared<FileVisit>(), idColumns, selection, pool};
    return selectedIn(scan);
  }

}  // namespace septum::internal
