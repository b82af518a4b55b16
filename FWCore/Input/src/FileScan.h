#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "FWCore/Input/src/ChunkPool.h"
#include "FWCore/Input/src/EventNumbering.h"
#include "FWCore/Input/src/EventSelection.h"
#include "FWCore/Input/src/FileVisit.h"
#include "FWCore/Input/src/ReadAhead.h"
#include "FWCore/Input/src/ReadingPace.h"

namespace septum::internal {

  /// One pass through one file, chunk by chunk. The file is cut into stripes of whole row groups or clusters, each read
  /// through cursors of its own, and those into chunks.
  class FileScan {
  public:
    FileScan(std::shared_ptr<InputFile> file,
             std::shared_ptr<FileVisit> visit,
             EventNumbering::Columns& idColumns,
             EventSelection const& selection,
             ChunkPool& pool);

    std::shared_ptr<InputFile> const& file() const { return file_; }
    EventNumbering const& numbering() const { return *numbering_; }
    /// At the end: whether the selection has accepted none of the file's events.
    bool hasSelectedNothing() const { return !selectsAll_ && selectedSoFar_ == visit_->selectedBefore; }

    /// Before the first chunk. A column is decoded once, under however many names it is asked for.
    void request(ColumnRequest const& request);

    /// Before the first chunk, passes over selected events without reading their columns. Returns how many, which is
    /// fewer only at the end of the file.
    std::uint64_t skip(std::uint64_t events);

    /// The next chunk that has selected rows; null at the end. No more than `wanted` entries are read ahead.
    std::shared_ptr<Chunk const> next(ReadingPace& pace, std::uint64_t wanted);

    /// In place of `next`: goes through all ids, for the sake of the visit's marks.
    void markLumis();

  private:
    struct Cursors {
      EventNumbering::Cursors ids;
      /// As in `decoded_`. Each is opened by the task that first needs it.
      std::vector<std::optional<ColumnCursor>> columns;
    };

    struct Planned {
      std::shared_ptr<Chunk> chunk;
      /// Set in the last chunk of a stripe.
      Cursors* frees;
    };

    /// The parts of a chunk, as ReadAhead counts them.
    enum Part : std::uint8_t { Selection, EventNumbers, FirstColumn };

    void start(ReadingPace& pace);
    void plan(ReadingPace& pace, std::uint64_t wanted);
    void beginStripe(ReadingPace const& pace);
    std::shared_ptr<Chunk> takeChunk(std::uint64_t size);
    /// For any thread.
    void fill(Chunk& chunk, std::size_t part, Cursors& cursors) const;
    /// Notes that the scan has passed a chunk's first rows, of which so many are selected.
    void pass(Chunk const& chunk, std::size_t rows, std::size_t selected);

    std::shared_ptr<InputFile> file_;
    std::shared_ptr<FileVisit> visit_;
    std::shared_ptr<EventNumbering const> numbering_;
    EventSelection const& selection_;
    bool selectsAll_;
    ChunkPool& pool_;
    std::vector<ColumnRequest> requests_;
    /// For each request, the position of the first that means the same in this file.
    std::vector<std::size_t> sources_;
    std::map<std::pair<std::string, ColumnType>, std::size_t> sourceOfColumn_;
    /// The positions of those first ones, and the sizes of their columns.
    std::vector<std::size_t> decoded_;
    std::vector<std::uint64_t> columnBytes_;

    std::deque<Cursors> cursors_{1};
    std::vector<Cursors*> freeCursors_{&cursors_.front()};
    Cursors* stripeCursors_ = nullptr;
    std::uint64_t nextEntry_ = 0, stripeEnd_ = 0, longestStripe_ = 0, selectedSoFar_;
    std::deque<Planned> planned_;
    /// Last, because its tasks use the others.
    std::optional<ReadAhead> ahead_;
  };

}  // namespace septum::internal
