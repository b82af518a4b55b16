#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/Input/src/FileVisit.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  class EventNumbering;

  /// The requested columns of some consecutive entries of one file. Its rows count those entries from 0. Once it has
  /// been handed out, any thread may use it.
  class Chunk {
  public:
    bool isSelected(std::size_t row) const { return selectsAll || selected[row]; }
    /// The first row from this one on that is selected, or that is not; `size` if there is none.
    std::size_t nextSelected(std::size_t row) const { return selectsAll ? row : find(true, row); }
    std::size_t nextDeselected(std::size_t row) const { return selectsAll ? size : find(false, row); }

    /// One for each row. They are decoded now unless they have been, which may throw FileReadError.
    edm::EventNumber_t const* eventNumbers() const {
      auto const* const numbers = eventNumbersIfRead();
      return numbers ? numbers : readEventNumbers();
    }
    /// Null unless they have been decoded. A signal handler may call it.
    edm::EventNumber_t const* eventNumbersIfRead() const { return eventNumbers_.load(std::memory_order_acquire); }
    /// Needs the event numbers.
    edm::EventID id(std::size_t row) const { return {runs[row], lumis[row], eventNumbers()[row]}; }

    /// Fills one of `decoded`, on any thread. Columns whose lists are equally long come to share their offsets.
    void decode(Column& column, ColumnCursor& cursor);

    /// Lets go of its file and contents, and keeps their memory.
    void clear();

    std::shared_ptr<InputFile> file;
    std::uint64_t firstEntry = 0;
    std::size_t size = 0;

    /// One for each row.
    Buffer<edm::RunNumber_t> runs;
    Buffer<edm::LuminosityBlockNumber_t> lumis;
    /// Of all rows, selected or not. One lumi implies one run.
    bool isOneRun = false, isOneLumi = false;

    /// Whether every row becomes an event. If not, `selected` tells which do.
    bool selectsAll = true;
    Buffer<bool> selected;
    std::size_t selectedCount = 0;
    /// If the file's visit wants them. They count selected events from the chunk's start.
    std::vector<FileVisit::Mark> marks;

    /// In the order of the requests. Those that mean the same in this file share one of `decoded`.
    std::vector<Column const*> columns;
    std::vector<Column> decoded;
    /// Those that legacy modules have asked for since. Whoever adds them supplies the lock.
    mutable std::map<ColumnRequest, Column> columnsOnDemand;
    /// What the source has made of those, for as long as products may point into it. Under the same lock.
    mutable std::map<void const*, std::shared_ptr<void const>> productsOnDemand;

    std::shared_ptr<EventNumbering const> numbering;

  private:
    friend class EventNumbering;

    std::size_t find(bool wanted, std::size_t row) const;
    edm::EventNumber_t const* readEventNumbers() const;
    /// If there is none, it becomes one of `offsetOwners_` itself.
    Column const* findSameOffsets(Column const& column);

    std::mutex ownersMutex_;
    std::vector<Column const*> offsetOwners_;

    mutable std::mutex eventNumbersMutex_;
    mutable Buffer<edm::EventNumber_t> eventNumberBuffer_;
    mutable std::atomic<edm::EventNumber_t const*> eventNumbers_ = nullptr;
    static_assert(decltype(eventNumbers_)::is_always_lock_free);
  };

}  // namespace septum::internal
