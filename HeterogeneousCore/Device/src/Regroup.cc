#include "HeterogeneousCore/Device/src/Regroup.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "HeterogeneousCore/Device/src/Upload.h"

namespace septum::internal::offload {

  namespace {
    /// Calls `launch` for each list of columns. `from` may be null.
    template <class Launch>
    void forEachList(DeviceTable const& to, void const* const* from, Launch launch) {
      for (unsigned first = 0; first < to.columns.size(); first += listLength) {
        ColumnCopies copies{};
        copies.first = first;
        copies.size = std::min(listLength, static_cast<unsigned>(to.columns.size()) - first);
        for (unsigned index = 0; index < copies.size; ++index) {
          copies.to[index] = to.writable(first + index);
          copies.from[index] = from ? from[first + index] : nullptr;
          ColumnLayout const& column = to.layout->columns[first + index];
          copies.rowSize[index] = {static_cast<unsigned>(column.numbersInRow()),
                                   static_cast<unsigned>(column.numberSize)};
        }
        launch(copies);
      }
    }

    /// A table of some of the rows of each event. `launch` is given each list of columns, and the offsets to write.
    template <class Launch>
    DeviceTable& shorten(QueuedWork& work, TableLayout const& layout, UntypedView const& from, Launch launch) {
      DeviceTable& table = work.allocateTable(layout, from.partition, Lifetime::Events);
      if (from.partition.capacity == 0)
        return table;
      unsigned* const offsets = work.allocateOffsets(from.partition.events);
      forEachList(table, from.columns, [&](ColumnCopies const& copies) { launch(copies, offsets); });
      table.partition.offsets = offsets;
      table.partition.isExact = false;
      return table;
    }

    void followMakers(QueuedWork& work, std::vector<EventSlice> const& slices) {
      std::vector<DeviceStream const*> followed;
      for (EventSlice const& slice : slices) {
        QueuedWork const& maker = *slice.table->work;
        if (&maker.stream == &work.stream || maker.hasFinished() || std::ranges::count(followed, &maker.stream) > 0)
          continue;
        followed.push_back(&maker.stream);
        work.stream.follow(maker.stream, ~Ticket{0});
      }
    }

    /// The pieces, and after them the column pointers of their tables.
    Piece const* uploadPieces(QueuedWork& work, std::vector<EventSlice> const& slices) {
      auto const beginsTable = [&](std::size_t index) {
        return index == 0 || slices[index].table != slices[index - 1].table;
      };
      std::size_t const pointerBytes = slices.front().table->columns.size() * sizeof(void*);
      std::size_t total = slices.size() * sizeof(Piece);
      for (std::size_t index = 0; index < slices.size(); ++index)
        total += beginsTable(index) ? pointerBytes : 0;

      return static_cast<Piece const*>(uploadFilled(work, total, Lifetime::Call, [&](char* host, char* device) {
        std::size_t end = slices.size() * sizeof(Piece);
        for (std::size_t index = 0; index < slices.size(); ++index) {
          auto const& [table, event] = slices[index];
          if (beginsTable(index))
            std::memcpy(host + std::exchange(end, end + pointerBytes), table->columns.data(), pointerBytes);
          RowPartition const& partition = table->partition;
          new (host + index * sizeof(Piece)) Piece{reinterpret_cast<void const* const*>(device + end - pointerBytes),
                                                   partition.isExact ? nullptr : partition.offsets + event,
                                                   partition.limit(event), partition.mostRowsOf(event)};
        }
      }));
    }

    /// The limits of a counted table's events add up to more than it has, so the tables' capacities are a bound too.
    RowPartition boundOf(QueuedWork& work, std::vector<EventSlice> const& slices) {
      auto const events = static_cast<unsigned>(slices.size());
      auto const mostRowsOf = [&](unsigned index) {
        return slices[index].table->partition.mostRowsOf(slices[index].event);
      };
      if (std::ranges::all_of(slices, [](EventSlice const& slice) { return slice.table->partition.isExact; }))
        return work.partitionOf(events, mostRowsOf);

      std::map<DeviceTable const*, std::size_t> taken;
      unsigned largest = 0;
      for (unsigned index = 0; index < events; ++index) {
        taken[slices[index].table] += mostRowsOf(index);
        largest = std::max(largest, mostRowsOf(index));
      }
      std::size_t total = 0;
      bool doLimitsFit = true;
      for (auto const& [table, rows] : taken) {
        total += std::min<std::size_t>(rows, table->partition.capacity);
        doLimitsFit &= rows <= table->partition.capacity;
      }
      RowPartition bound =
          doLimitsFit ? work.partitionOf(events, mostRowsOf) : QueuedWork::boundedPartition(events, total, largest);
      bound.isExact = false;
      return bound;
    }

    /// The slices lie on the work's device, or in pinned memory.
    DeviceTable& join(QueuedWork& work, std::vector<EventSlice> const& slices, Lifetime lifetime, Memory where) {
      followMakers(work, slices);
      auto const events = static_cast<unsigned>(slices.size());
      RowPartition partition = boundOf(work, slices);
      unsigned* const offsets = partition.limits || !partition.isExact ? work.allocateOffsets(events, where) : nullptr;
      partition.offsets = offsets;

      DeviceTable& table = work.allocateTable(*slices.front().table->layout, partition, lifetime, where);
      Piece const* const pieces = uploadPieces(work, slices);
      work.stream.count(gathers);
      forEachList(table, nullptr, [&](ColumnCopies const& copies) {
        gatherPieces(work.stream.handle, pieces, partition, copies, offsets);
      });
      return table;
    }

    int deviceOf(EventSlice const& slice) { return slice.table->work->stream.device; }

    /// Has another device put its slices into pinned memory, which needs no access between the two.
    void fetchFrom(int device, QueuedWork& work, std::vector<EventSlice>& slices) {
      auto const isThere = [=](EventSlice const& slice) { return deviceOf(slice) == device; };
      std::vector<EventSlice> there;
      std::ranges::copy_if(slices, std::back_inserter(there), isThere);
      if (there.empty())
        return;
      DeviceScope const scope(device);
      QueuedWork& helper = work.addHelper(there.front().table->work->stream);
      DeviceTable const& table = join(helper, there, Lifetime::Events, Memory::pinnedHost);
      helper.markAndClose();
      unsigned next = 0;
      for (EventSlice& slice : slices)
        if (isThere(slice))
          slice = {&table, next++};
    }

    /// One event whose place is known needs no copy.
    DeviceTable const& pointAt(QueuedWork& work, EventSlice slice) {
      DeviceTable const& whole = *slice.table;
      DeviceTable& part =
          work.addTable(*whole.layout, QueuedWork::evenPartition(1, whole.partition.mostRowsOf(slice.event)));
      for (std::size_t column = 0; column < whole.columns.size(); ++column)
        part.columns.push_back(static_cast<char const*>(whole.columns[column]) +
                               whole.partition.limit(slice.event) * whole.layout->columns[column].elementSize);
      return part;
    }
  }  // namespace

  DeviceTable const& gatherOnDevice(QueuedWork& work, std::vector<EventSlice> const& slices) {
    EventSlice const first = slices.front();
    bool const isWhole = isWholeTable(slices);
    if (deviceOf(first) == work.stream.device && (isWhole || (slices.size() == 1 && first.table->partition.isExact))) {
      work.stream.follow(first.table->work->stream, first.table->work->ticket());
      return isWhole ? *first.table : pointAt(work, first);
    }
    std::vector<EventSlice> reachable = slices;
    for (int device = 0; device < static_cast<int>(work.devices.count()); ++device)
      if (device != work.stream.device)
        fetchFrom(device, work, reachable);
    return join(work, reachable, Lifetime::Call, Memory::device);
  }

  DeviceTable& selectRows(QueuedWork& work, TableLayout const& layout, UntypedView const& from, bool const* keep) {
    auto* const workspace =
        static_cast<unsigned*>(work.allocate(selectionWorkspace(from.partition) * sizeof(unsigned), Lifetime::Call));
    return shorten(work, layout, from, [&](ColumnCopies const& copies, unsigned* offsets) {
      copySelected(work.stream.handle, keep, from.partition, copies, offsets, workspace);
    });
  }

  DeviceTable& takeFirstRows(QueuedWork& work,
                             TableLayout const& layout,
                             UntypedView const& from,
                             unsigned const* counts) {
    return shorten(work, layout, from, [&](ColumnCopies const& copies, unsigned* offsets) {
      copyFirstRows(work.stream.handle, counts, from.partition, copies, offsets);
    });
  }

}  // namespace septum::internal::offload
