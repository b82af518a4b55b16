#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "FWCore/EventFormat/interface/IdParts.h"
#include "FWCore/Input/src/Chunk.h"

namespace septum::internal {

  /// Whether a job reads event numbers, so that they are worth decoding ahead.
  class EventNumberDemand {
  public:
    /// Only two chunks that lie close together tell: a log that is otherwise quiet still names an event now and then.
    void noteChunk(Chunk const& chunk) {
      constexpr std::uint64_t nearEntries = 200'000;
      std::uint64_t const end = chunk.firstEntry + chunk.size, earlier = lastEnd_.exchange(end);
      if (earlier != 0 && std::max(end, earlier) - std::min(end, earlier) < nearEntries)
        exists_.store(true, std::memory_order_relaxed);
    }
    bool exists() const { return exists_.load(std::memory_order_relaxed); }

  private:
    std::atomic<std::uint64_t> lastEnd_ = 0;
    std::atomic<bool> exists_ = false;
  };

  /// The ids of one file's entries: from the columns run, luminosityBlock and event, each where the file has it.
  class EventNumbering {
  public:
    /// Which of the three columns a job's files have had so far, with integers. A later file may not lack them.
    using Columns = IdParts;

    struct OpenColumn {
      ColumnCursor cursor;
      Column numbers;
    };
    /// A place in the three columns, each opened when it is first read, and used by one thread at a time.
    using Cursors = std::array<std::optional<OpenColumn>, 3>;

    /// `firstEvent` is the number of the first entry if there is no event column.
    EventNumbering(InputFile& file,
                   edm::EventNumber_t firstEvent,
                   Columns& seen,
                   std::shared_ptr<EventNumberDemand> demand = std::make_shared<EventNumberDemand>());

    /// Whether the file has that part of the id. If not, it is made up.
    bool reads(std::size_t part) const { return requests_[part].has_value(); }

    /// Fills the chunk's `runs` and `lumis`, and tells whether they change.
    void readRunsAndLumis(Chunk& chunk, Cursors& cursors) const;
    void readEvents(Chunk& chunk, Cursors& cursors) const;
    /// As `readEvents`, if the job has a demand for them. Damage is left for whoever asks to find.
    void readEventsAhead(Chunk& chunk, Cursors& cursors) const;
    /// For a chunk that has been handed out. Its file may have been closed.
    void readEventsOnDemand(Chunk const& chunk) const;

  private:
    /// Null if the file lacks that part of the id.
    Column const* readPart(std::size_t part, Chunk const& chunk, Cursors& cursors) const;
    void publishEvents(Column const* stored, Chunk const& chunk) const;

    edm::EventNumber_t firstEvent_;
    std::array<std::optional<ColumnRequest>, 3> requests_;
    std::shared_ptr<EventNumberDemand> demand_;
  };

}  // namespace septum::internal
