#include "FWCore/Input/src/FileScan.h"

#include <algorithm>

#include "FWCore/Input/src/RowSelection.h"

namespace septum::internal {

  FileScan::FileScan(std::shared_ptr<InputFile> file,
                     std::shared_ptr<FileVisit> visit,
                     EventNumbering::Columns& idColumns,
                     EventSelection const& selection,
                     ChunkPool& pool)
      : file_(std::move(file)),
        visit_(std::move(visit)),
        numbering_(
            std::make_shared<EventNumbering>(*file_, visit_->entriesBefore + 1, idColumns, pool.eventNumberDemand())),
        selection_(selection),
        selectsAll_(selection.acceptsAll()),
        pool_(pool),
        selectedSoFar_(visit_->selectedBefore) {}

  void FileScan::request(ColumnRequest const& request) {
    auto cursor = file_->open(request);
    auto const [source, isNew] = sourceOfColumn_.try_emplace({file_->nameOf(request), request.type}, requests_.size());
    requests_.push_back(request);
    sources_.push_back(source->second);
    if (!isNew)
      return;
    decoded_.push_back(source->second);
    columnBytes_.push_back(cursor.bytes());
    cursors_.front().columns.emplace_back(std::move(cursor));
  }

  std::uint64_t FileScan::skip(std::uint64_t events) {
    if (selectsAll_) {
      auto const skipped = std::min(events, file_->entries() - nextEntry_);
      nextEntry_ += skipped;
      return skipped;
    }
    constexpr std::uint64_t step = 1 << 13;
    auto left = events;
    while (left != 0 && nextEntry_ != file_->entries()) {
      auto const chunk = takeChunk(std::min(step, file_->entries() - nextEntry_));
      fill(*chunk, Selection, cursors_.front());
      auto const skipped = std::min<std::uint64_t>(left, chunk->selectedCount);
      auto rows = chunk->size;
      if (skipped != chunk->selectedCount) {
        rows = 0;
        for (auto count = skipped; count != 0; --count)
          rows = chunk->nextSelected(rows) + 1;
      }
      pass(*chunk, rows, skipped);
      nextEntry_ = chunk->firstEntry + rows;
      left -= skipped;
    }
    return events - left;
  }

  void FileScan::markLumis() {
    selectsAll_ = false;
    skip(~std::uint64_t{});
  }

  std::shared_ptr<Chunk const> FileScan::next(ReadingPace& pace, std::uint64_t wanted) {
    if (!ahead_)
      start(pace);
    for (plan(pace, wanted); !planned_.empty(); plan(pace, wanted)) {
      // Taken out first, so that the two queues agree even if this chunk has failed.
      auto [chunk, frees] = std::move(planned_.front());
      planned_.pop_front();
      if (!ahead_->pop())
        pace.noteWait();
      if (frees)
        freeCursors_.push_back(frees);
      pass(*chunk, chunk->size, chunk->selectedCount);
      if (chunk->selectedCount != 0)
        return std::move(chunk);
    }
    return nullptr;
  }

  void FileScan::start(ReadingPace& pace) {
    pace.beginFile(file_->entries(), columnBytes_);
    stripeEnd_ = nextEntry_;
    ahead_.emplace(ReadAhead::Options{.parts = FirstColumn + decoded_.size(), .firstPartLeads = !selectsAll_});
  }

  void FileScan::plan(ReadingPace& pace, std::uint64_t wanted) {
    while (nextEntry_ != file_->entries()) {
      auto const inHand = planned_.empty() ? 0 : nextEntry_ - planned_.front().chunk->firstEntry;
      if (inHand != 0 && (inHand >= wanted || planned_.size() >= pace.chunksAhead(longestStripe_)))
        return;
      bool const beginsStripe = nextEntry_ == stripeEnd_;
      if (beginsStripe)
        beginStripe(pace);
      auto chunk = takeChunk(pace.takeChunk(stripeEnd_ - nextEntry_, wanted - inHand));
      Chunk* const target = chunk.get();
      planned_.push_back({std::move(chunk), nextEntry_ == stripeEnd_ ? stripeCursors_ : nullptr});
      ahead_->push([this, target, cursors = stripeCursors_](std::size_t part) { fill(*target, part, *cursors); },
                   beginsStripe);
    }
  }

  void FileScan::beginStripe(ReadingPace const& pace) {
    stripeEnd_ = pace.needsStripes() ? file_->groupBoundary(nextEntry_ + pace.fullChunk()) : file_->entries();
    longestStripe_ = std::max(longestStripe_, stripeEnd_ - nextEntry_);
    if (freeCursors_.empty()) {
      stripeCursors_ = &cursors_.emplace_back();
      stripeCursors_->columns.resize(decoded_.size());
    } else {
      stripeCursors_ = freeCursors_.back();
      freeCursors_.pop_back();
    }
  }

  std::shared_ptr<Chunk> FileScan::takeChunk(std::uint64_t size) {
    auto chunk = pool_.take();
    chunk->file = file_;
    chunk->numbering = numbering_;
    chunk->firstEntry = nextEntry_;
    chunk->size = chunk->selectedCount = size;
    chunk->selectsAll = true;
    while (chunk->decoded.size() < requests_.size())
      chunk->decoded.emplace_back(requests_[chunk->decoded.size()].type);
    chunk->columns.clear();
    for (auto const source : sources_)
      chunk->columns.push_back(&chunk->decoded[source]);
    nextEntry_ += size;
    return chunk;
  }

  void FileScan::fill(Chunk& chunk, std::size_t part, Cursors& cursors) const {
    if (part == Selection) {
      numbering_->readRunsAndLumis(chunk, cursors.ids);
      if (selection_.needsEventNumbers())
        numbering_->readEvents(chunk, cursors.ids);
      if (!selectsAll_)
        selectRows(chunk, selection_, visit_->wantsMarks);
      return;
    }
    if (chunk.selectedCount == 0)
      return;
    if (part == EventNumbers) {
      // Otherwise their cursor belongs to the selection, which may be at a later chunk by now.
      if (!selection_.needsEventNumbers())
        numbering_->readEventsAhead(chunk, cursors.ids);
      return;
    }
    auto const position = decoded_[part - FirstColumn];
    auto& cursor = cursors.columns[part - FirstColumn];
    if (!cursor)
      cursor = file_->open(requests_[position]);
    chunk.decode(chunk.decoded[position], *cursor);
  }

  void FileScan::pass(Chunk const& chunk, std::size_t rows, std::size_t selected) {
    auto const end = chunk.firstEntry + rows;
    for (auto const& mark : chunk.marks)
      if (mark.entry < end)
        visit_->marks.push_back({mark.run, mark.lumi, mark.entry, selectedSoFar_ + mark.selectedBefore});
    selectedSoFar_ += selected;
    if (!chunk.marks.empty() && end == file_->entries())
      visit_->marks.push_back({0, 0, end, selectedSoFar_});
  }

}  // namespace septum::internal
