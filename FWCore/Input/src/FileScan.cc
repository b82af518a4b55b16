#include "FWCore/Input/src/FileScan.h"

#include <algorithm>
#include <numeric>

namespace septum::internal {

  Chunk& ChunkPool::take() {
    if (spare_.empty())
      spare_.push_back(&all_.emplace_back());
    Chunk& chunk = *spare_.back();
    spare_.pop_back();
    chunk.holders = 1;
    return chunk;
  }

  void ChunkPool::keep(Chunk& chunk) {
    chunk.file.reset();
    chunk.columnsOnDemand.clear();
    chunk.error = nullptr;
    spare_.push_back(&chunk);
  }

  FileScan::FileScan(std::shared_ptr<InputFile> file,
                     std::shared_ptr<FileVisit> visit,
                     EventNumbering::Columns& idColumns,
                     EventSelection const& selection,
                     ChunkPool& pool)
      : file_(std::move(file)),
        visit_(std::move(visit)),
        numbering_(*file_, visit_->entriesBefore + 1, idColumns),
        selection_(selection),
        selectsAll_(selection.acceptsAll()),
        pool_(pool),
        selectedSoFar_(visit_->selectedBefore) {}

  FileScan::~FileScan() {
    ahead_.reset();
    for (auto* const chunk : planned_)
      pool_.release(*chunk);
  }

  Chunk* FileScan::next(std::uint64_t& toSkip) {
    auto& ahead = ahead_ ? *ahead_ : start();
    // Without columns there is nothing to gain, and a caller that seeks may want one event only.
    for (auto room = cursors_.empty() ? 1 : ahead.room(); room != 0 && nextEntry_ != file_->entries();)
      if (auto* const chunk = plan(toSkip)) {
        planned_.push_back(chunk);
        ahead.push(*chunk);
        --room;
      }
    if (ahead.empty())
      return nullptr;
    Chunk& chunk = ahead.pop();
    if (chunk.error)
      std::rethrow_exception(chunk.error);
    planned_.pop_front();
    return &chunk;
  }

  void FileScan::markLumis() {
    selectsAll_ = false;
    auto all = ~std::uint64_t{};
    next(all);
  }

  ReadAhead& FileScan::start() {
    // Small enough for a processor's cache, and large enough for the work on each to count for nothing.
    constexpr std::uint64_t mostEntries = 4096, mostBytes = 2 << 20;
    std::uint64_t bytes = 0;
    std::vector<ReadAhead::Lane> lanes;
    if (selectsAll_)
      lanes.emplace_back([this](Chunk& chunk) { numbering_.read(chunk); });
    for (std::size_t i = 0; i != cursors_.size(); ++i) {
      bytes += cursors_[i].bytes();
      lanes.emplace_back([this, i](Chunk& chunk) { cursors_[i].read(chunk.firstEntry, chunk.size, chunk.columns[i]); });
    }
    entriesPerChunk_ = std::clamp<std::uint64_t>(mostBytes / (bytes / file_->entries() + 1), 1, mostEntries);
    return ahead_.emplace(std::move(lanes));
  }

  Chunk* FileScan::plan(std::uint64_t& toSkip) {
    auto const left = file_->entries() - nextEntry_;
    if (selectsAll_ && toSkip != 0) {
      auto const skipped = std::min(toSkip, left);
      nextEntry_ += skipped;
      toSkip -= skipped;
      return nullptr;
    }
    Chunk& chunk = pool_.take();
    chunk.file = file_;
    chunk.firstEntry = nextEntry_;
    chunk.size = std::min(entriesPerChunk_, left);
    nextEntry_ += chunk.size;
    while (chunk.columns.size() < cursors_.size())
      chunk.columns.emplace_back(cursors_[chunk.columns.size()].type());
    try {
      select(chunk, toSkip);
    } catch (...) {
      chunk.error = std::current_exception();
    }
    if (chunk.selected.size() != 0 || chunk.error)
      return &chunk;
    pool_.release(chunk);
    return nullptr;
  }

  void FileScan::select(Chunk& chunk, std::uint64_t& toSkip) {
    auto* const rows = chunk.selected.renew(chunk.size);
    if (selectsAll_)
      return std::iota(rows, rows + chunk.size, 0U);
    numbering_.read(chunk);
    std::size_t count = 0;
    bool acceptsLumi = false;
    auto const selected = [&, atStart = selectedSoFar_ + toSkip] { return atStart - toSkip + count; };
    auto const mark = [&](edm::EventID const& id, std::uint64_t row) {
      if (visit_->wantsMarks)
        visit_->marks.push_back({id.run(), id.luminosityBlock(), chunk.firstEntry + row, selected()});
    };
    for (std::uint32_t row = 0; row != chunk.size; ++row) {
      auto const& id = chunk.ids[row];
      if (row == 0 || id.run() != chunk.ids[row - 1].run() ||
          id.luminosityBlock() != chunk.ids[row - 1].luminosityBlock()) {
        acceptsLumi = selection_.acceptsLumi(id);
        mark(id, row);
      }
      if (!acceptsLumi || !selection_.acceptsEvent(id))
        continue;
      if (toSkip != 0)
        --toSkip;
      else
        rows[count++] = row;
    }
    chunk.selected.truncate(count);
    selectedSoFar_ = selected();
    if (nextEntry_ == file_->entries())
      mark({}, chunk.size);
  }

}  // namespace septum::internal
