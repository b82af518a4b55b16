#pragma once

#include <forward_list>
#include <memory>
#include <span>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Table/interface/detail/TableLayout.h"
#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"
#include "HeterogeneousCore/Device/interface/detail/Devices.h"
#include "HeterogeneousCore/Device/interface/detail/Untyped.h"
#include "HeterogeneousCore/Device/src/Kernels.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"

namespace septum::internal::offload {

  class QueuedWork;

  /// What columns and offsets are aligned and padded to.
  constexpr std::size_t padded(std::size_t bytes) { return (bytes + 127) / 128 * 128; }

  /// From this size on, bytes are worth a call of the driver of their own.
  inline constexpr std::size_t worthACopy = 256 << 10;

  /// The rows of a call's events, on the device of the work that made them. Once that call has returned it is constant.
  struct DeviceTable {
    /// The room for its columns.
    std::size_t bytes() const;
    /// The columns, if they lie one after another from here on.
    std::vector<void const*> columnsAt(void const* start) const;
    /// Has them lie so in memory of the table's own.
    void placeAt(void* start);
    /// Only after that.
    char* writable(std::size_t column) const { return memory + (static_cast<char const*>(columns[column]) - memory); }
    /// For a later call, which may know more of the lengths than the one that made it.
    RowPartition knownPartition() const;
    UntypedView view() const { return {columns.data(), knownPartition()}; }

    TableLayout const* layout;
    QueuedWork const* work;
    RowPartition partition;
    std::vector<void const*> columns = {};
    /// Null unless they have been placed.
    char* memory = nullptr;
    /// If it is an upload that other modules use too: room for a slice for each event that is told of it.
    EventSlice* shares = nullptr;
  };

  /// Whether the slices are all of one table, in its order.
  bool isWholeTable(std::vector<EventSlice> const& slices);

  /// For how long memory is needed: by the call's own kernels, or until its events have ended.
  enum class Lifetime { Call, Events };

  /// What one call has queued on a stream, and the memory of it. It must live until the work of all who read it has
  /// ended.
  class QueuedWork {
  public:
    QueuedWork(Devices& allDevices, DeviceStream& ownStream) : devices(allDevices), stream(ownStream) {}
    QueuedWork(QueuedWork const&) = delete;
    QueuedWork& operator=(QueuedWork const&) = delete;
    ~QueuedWork();

    void* allocate(std::size_t bytes, Lifetime lifetime, Memory where = Memory::device);

    /// A table that has no columns yet.
    DeviceTable& addTable(TableLayout const& layout, RowPartition const& partition);
    DeviceTable& allocateTable(TableLayout const& layout,
                               RowPartition const& partition,
                               Lifetime lifetime,
                               Memory where = Memory::device);

    /// Room for the offsets of a partition.
    unsigned* allocateOffsets(unsigned events, Memory where = Memory::device);

    /// An exact partition with `countOf(event)` rows for each event. If it has limits, its offsets are still to be set.
    template <class CountOf>
    RowPartition partitionOf(unsigned events, CountOf countOf) {
      std::size_t const stride = countOf(0U);
      unsigned alike = 1;
      while (alike < events && countOf(alike) == stride)
        ++alike;
      if (alike == events)
        return evenPartition(events, stride);
      unsigned* const limits = addLimits(events);
      for (unsigned event = 0; event < events; ++event) {
        std::size_t const count = countOf(event);
        if (count > mostRows - limits[event])
          refuseRows();
        limits[event + 1] = limits[event] + static_cast<unsigned>(count);
      }
      return {.limits = limits, .events = events, .capacity = limits[events]};
    }
    /// The same for the events of some stretches of a file, with no call for each.
    RowPartition partitionOf(std::span<TableStretch const> stretches);
    static RowPartition evenPartition(unsigned events, std::size_t stride);
    /// An inexact one, of up to `total` rows, of which no event has over `largest`. Its offsets are still to be set.
    static RowPartition boundedPartition(unsigned events, std::size_t total, unsigned largest);

    /// More work, on another stream, which lives as long as this.
    QueuedWork& addHelper(DeviceStream& otherStream);

    /// Says that all has been queued, and ends with `lastTicket`.
    void close(Ticket lastTicket);
    /// Likewise, with a mark of its own.
    void markAndClose();
    /// Blocks the thread until what has been queued has ended.
    void wait() const;

    Ticket ticket() const { return ticket_; }
    bool hasFinished() const { return stream.hasFinished(ticket_); }

    Devices& devices;
    DeviceStream& stream;
    /// Of the device's memory, with the tables that it uses where they lie.
    std::size_t bytesUsed = 0;

  private:
    struct Owned {
      Allocator* allocator;
      Allocator::Block block;
      Lifetime lifetime;
    };

    /// Kernels may add their strides to a row's number without overflow.
    static constexpr std::size_t mostRows = (std::size_t{1} << 31) - 1;
    [[noreturn]] static void refuseRows();
    /// Only the first, which is 0, is set.
    unsigned* addLimits(std::size_t events);

    Ticket ticket_ = 0;
    bool isClosed_ = false;
    std::vector<Owned> blocks_;
    std::forward_list<DeviceTable> tables_;
    std::forward_list<std::unique_ptr<unsigned[]>> limits_;
    std::vector<std::unique_ptr<QueuedWork>> helpers_;
  };

}  // namespace septum::internal::offload
