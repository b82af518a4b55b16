#include "HeterogeneousCore/Device/interface/detail/ForeignTables.h"

#include "HeterogeneousCore/Device/src/QueuedWork.h"
#include "HeterogeneousCore/Device/src/Regroup.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    struct LentTable {
      LentTable(Devices& devices, DeviceStream& stream) : work(devices, stream) {}

      QueuedWork work;
      EventSlice slice{};
    };
  }  // namespace

  std::shared_ptr<EventSlice const> lendRows(Devices& devices,
                                             DeviceStream& stream,
                                             TableLayout const& layout,
                                             UntypedRows rows) {
    auto const lent = std::make_shared<LentTable>(devices, stream);
    DeviceTable& table = lent->work.addTable(layout, QueuedWork::evenPartition(1, rows.size));
    table.columns.assign(rows.columns, rows.columns + layout.columnCount);
    // The owner may queue more work yet. With a ticket that never comes, readers follow all that the stream has by
    // then.
    lent->work.close(~Ticket{0});
    lent->slice = {&table, 0};
    return {lent, &lent->slice};
  }

  BorrowedRows borrowRows(Devices& devices, DeviceStream& reader, EventSlice slice) {
    DeviceScope const scope(reader.device);
    std::shared_ptr<QueuedWork> copy;
    if (QueuedWork const& maker = *slice.table->work; maker.stream.device == reader.device) {
      reader.follow(maker.stream, maker.ticket());
    } else {
      copy = std::make_shared<QueuedWork>(devices, reader);
      slice = {&gatherOnDevice(*copy, {slice}), 0};
    }

    RowPartition const& partition = slice.table->partition;
    unsigned bounds[] = {partition.limit(slice.event), partition.limit(slice.event + 1)};
    if (!partition.isExact) {
      hipCheck(hipMemcpyAsync(bounds, partition.offsets + slice.event, sizeof(bounds), hipMemcpyDeviceToHost,
                              reader.handle));
      hipCheck(hipStreamSynchronize(reader.handle));
    }
    return {slice.table->columns, bounds[0], bounds[1] - bounds[0], std::move(copy)};
  }

}  // namespace septum::internal::offload
