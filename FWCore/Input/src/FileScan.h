#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "FWCore/Input/src/EventNumbering.h"
#include "FWCore/Input/src/EventSelection.h"
#include "FWCore/Input/src/FileVisit.h"
#include "FWCore/Input/src/ReadAhead.h"

namespace septum::internal {

  /// Chunks for reuse, so that their memory is allocated once.
  class ChunkPool {
  public:
    /// It has one holder.
    Chunk& take();
    void release(Chunk& chunk) {
      if (--chunk.holders == 0)
        keep(chunk);
    }

  private:
    void keep(Chunk& chunk);

    std::deque<Chunk> all_;
    std::vector<Chunk*> spare_;
  };

  /// One pass through one file, chunk by chunk.
  class FileScan {
  public:
    FileScan(std::shared_ptr<InputFile> file,
             std::shared_ptr<FileVisit> visit,
             EventNumbering::Columns& idColumns,
             EventSelection const& selection,
             ChunkPool& pool);
    FileScan(FileScan const&) = delete;
    FileScan& operator=(FileScan const&) = delete;
    ~FileScan();

    std::shared_ptr<InputFile> const& file() const { return file_; }
    EventNumbering const& numbering() const { return numbering_; }

    /// Before the first chunk.
    void request(ColumnRequest const& request) { cursors_.push_back(file_->open(request)); }

    /// The next chunk that has selected rows, for the caller to release; null at the end. The first `toSkip` selected
    /// events are passed over, and counted down, without reading their columns.
    Chunk* next(std::uint64_t& toSkip);

    /// In place of `next`: goes through all ids, for the sake of the visit's marks.
    void markLumis();

  private:
    ReadAhead& start();
    /// Null if there is nothing to read in it.
    Chunk* plan(std::uint64_t& toSkip);
    void select(Chunk& chunk, std::uint64_t& toSkip);

    std::shared_ptr<InputFile> file_;
    std::shared_ptr<FileVisit> visit_;
    EventNumbering numbering_;
    EventSelection const& selection_;
    bool selectsAll_;
    ChunkPool& pool_;
    std::vector<ColumnCursor> cursors_;
    std::uint64_t nextEntry_ = 0, selectedSoFar_, entriesPerChunk_ = 0;
    std::optional<ReadAhead> ahead_;
    std::deque<Chunk*> planned_;
  };

}  // namespace septum::internal
