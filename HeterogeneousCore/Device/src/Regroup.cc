#include "HeterogeneousCore/Device/src/Regroup.h"

#include <algorithm>
#include <cstring>

#include "HeterogeneousCore/Device/src/Upload.h"

namespace septum::internal::offload {

  namespace {
    /// Calls `launch` for each list of columns. `from` may be null.
    template <class Launch>
    void forEachList(DeviceTable const& to, void* const* from, Launch launch) {
      for (unsigned first = 0; first < to.columns.size(); first += listLength) {
        ColumnCopies copies{};
        copies.first = first;
        copies.size = std::min(listLength, static_cast<unsigned>(to.columns.size()) - first);
        for (unsigned index = 0; index < copies.size; ++index) {
          copies.to[index] = to.columns[first + index];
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
    DeviceTable& shorten(Work& work, TableLayout const& layout, UntypedView const& from, Launch launch) {
      DeviceTable& table = work.allocateTable(layout, from.shape, Life::Events);
      if (from.shape.capacity == 0)
        return table;
      unsigned* const offsets = work.allocateOffsets(from.shape.events);
      forEachList(table, from.columns, [&](ColumnCopies const& copies) { launch(copies, offsets); });
      table.shape.offsets = offsets;
      table.shape.isExact = work.devices.isHost();
      if (work.devices.isHost()) {
        work.wait();
        table.shape.limits = offsets;
        table.shape = table.knownShape();
      }
      return table;
    }

    void followMakers(Work& work, std::vector<Slice> const& slices) {
      std::vector<Lane const*> followed;
      for (Slice const& slice : slices) {
        Work const& maker = *slice.table->work;
        if (&maker.lane == &work.lane || maker.hasFinished() || std::ranges::count(followed, &maker.lane) > 0)
          continue;
        followed.push_back(&maker.lane);
        work.lane.follow(maker.lane, ~Ticket{0});
      }
    }

    /// The pieces, and after them the column pointers of their tables.
    Piece const* uploadPieces(Work& work, std::vector<Slice> const& slices) {
      auto const beginsTable = [&](std::size_t index) {
        return index == 0 || slices[index].table != slices[index - 1].table;
      };
      std::size_t const pointerBytes = slices.front().table->columns.size() * sizeof(void*);
      std::size_t total = slices.size() * sizeof(Piece);
      for (std::size_t index = 0; index < slices.size(); ++index)
        total += beginsTable(index) ? pointerBytes : 0;

      return static_cast<Piece const*>(uploadFilled(work, total, Life::Call, [&](char* host, char* device) {
        std::size_t end = slices.size() * sizeof(Piece);
        for (std::size_t index = 0; index < slices.size(); ++index) {
          auto const& [table, event] = slices[index];
          if (beginsTable(index))
            std::memcpy(host + std::exchange(end, end + pointerBytes), table->columns.data(), pointerBytes);
          Shape const& shape = table->shape;
          new (host + index * sizeof(Piece))
              Piece{reinterpret_cast<void* const*>(device + end - pointerBytes),
                    shape.isExact ? nullptr : shape.offsets + event, shape.limit(event), shape.mostRowsOf(event)};
        }
      }));
    }

    /// The slices lie on the work's device, or in pinned memory.
    DeviceTable& join(Work& work, std::vector<Slice> const& slices, Life life, Memory where) {
      followMakers(work, slices);
      auto const events = static_cast<unsigned>(slices.size());
      Shape shape = work.shapeOf(events, [&](unsigned index) -> std::size_t {
        return slices[index].table->shape.mostRowsOf(slices[index].event);
      });
      shape.isExact = std::ranges::all_of(slices, [](Slice const& slice) { return slice.table->shape.isExact; });
      unsigned* const offsets = shape.limits || !shape.isExact ? work.allocateOffsets(events, where) : nullptr;
      shape.offsets = offsets;

      DeviceTable& table = work.allocateTable(*slices.front().table->layout, shape, life, where);
      Piece const* const pieces = uploadPieces(work, slices);
      work.lane.count(gathers);
      forEachList(table, nullptr,
                  [&](ColumnCopies const& copies) { gatherPieces(work.lane.stream, pieces, shape, copies, offsets); });
      return table;
    }

    int deviceOf(Slice const& slice) { return slice.table->work->lane.device; }

    /// Has another device put its slices into pinned memory, which needs no access between the two.
    void fetchFrom(int device, Work& work, std::vector<Slice>& slices) {
      auto const isThere = [=](Slice const& slice) { return deviceOf(slice) == device; };
      std::vector<Slice> there;
      std::ranges::copy_if(slices, std::back_inserter(there), isThere);
      if (there.empty())
        return;
      DeviceScope const scope(device);
      Work& helper = work.addHelper(there.front().table->work->lane);
      DeviceTable const& table = join(helper, there, Life::Events, Memory::pinnedHost);
      helper.markAndClose();
      unsigned next = 0;
      for (Slice& slice : slices)
        if (isThere(slice))
          slice = {&table, next++};
    }

    /// One event whose place is known needs no copy.
    DeviceTable const& pointAt(Work& work, Slice slice) {
      DeviceTable const& whole = *slice.table;
      DeviceTable& part = work.addTable(*whole.layout, Work::evenShape(1, whole.shape.mostRowsOf(slice.event)));
      for (std::size_t column = 0; column < whole.columns.size(); ++column)
        part.columns.push_back(static_cast<char*>(whole.columns[column]) +
                               whole.shape.limit(slice.event) * whole.layout->columns[column].elementSize);
      return part;
    }
  }  // namespace

  bool isWholeTable(std::vector<Slice> const& slices) {
    DeviceTable const* const table = slices.front().table;
    unsigned next = 0;
    return table->shape.events == slices.size() &&
           std::ranges::all_of(slices, [&](Slice slice) { return slice.table == table && slice.event == next++; });
  }

  DeviceTable const& gather(Work& work, std::vector<Slice> slices) {
    Slice const first = slices.front();
    bool const isWhole = isWholeTable(slices);
    if (deviceOf(first) == work.lane.device && (isWhole || (slices.size() == 1 && first.table->shape.isExact))) {
      work.lane.follow(first.table->work->lane, first.table->work->ticket());
      return isWhole ? *first.table : pointAt(work, first);
    }
    for (int device = 0; device < static_cast<int>(work.devices.count()); ++device)
      if (device != work.lane.device)
        fetchFrom(device, work, slices);
    return join(work, slices, Life::Call, Memory::device);
  }

  DeviceTable& selectRows(Work& work, TableLayout const& layout, UntypedView const& from, bool const* keep) {
    auto* const workspace =
        static_cast<unsigned*>(work.allocate(selectionWorkspace(from.shape) * sizeof(unsigned), Life::Call));
    return shorten(work, layout, from, [&](ColumnCopies const& copies, unsigned* offsets) {
      copySelected(work.lane.stream, keep, from.shape, copies, offsets, workspace);
    });
  }

  DeviceTable& takeHeads(Work& work, TableLayout const& layout, UntypedView const& from, unsigned const* counts) {
    return shorten(work, layout, from, [&](ColumnCopies const& copies, unsigned* offsets) {
      copyHeads(work.lane.stream, counts, from.shape, copies, offsets);
    });
  }

}  // namespace septum::internal::offload
