#include "HeterogeneousCore/Device/src/HostTransfer.h"

#include <cstring>

namespace septum::internal::offload {

  namespace {
    class HostTransfer final : public Transfer {
      bool waitsAtOnce() const override { return true; }
      bool sharesUploads() const override { return false; }

      // A thread keeps its stream, so that it gets back the memory that is in its cache.
      DeviceStream& chooseStream(CallOrigin const&) override {
        static std::atomic<unsigned> threads = 0;
        thread_local unsigned const thread = threads++;
        return devices.stream(0, thread);
      }

      std::shared_ptr<Timeline> startTimeline(Timeline::Subject const& subject) override {
        return timelineByHostClock(subject);
      }

      void upload(QueuedWork& work, std::span<HostTables> inputs) override {
        for (HostTables& input : inputs)
          join(work, input);
      }

      void* uploadBytes(QueuedWork& work, void const* data, std::size_t bytes, Lifetime lifetime) override {
        void* const copy = work.allocate(bytes, lifetime);
        return bytes == 0 ? copy : std::memcpy(copy, data, bytes);
      }

      DeviceTable const& gather(QueuedWork& work, std::vector<EventSlice> const& slices) override {
        if (isWholeTable(slices))
          return *slices.front().table;
        HostTables input{slices.front().table->layout, {}, {}};
        input.parts.reserve(slices.size());
        input.sizes.reserve(slices.size());
        for (auto const& [table, event] : slices) {
          input.sizes.push_back(table->partition.mostRowsOf(event));
          input.parts.push_back({table->columns.data(), table->partition.limit(event), input.sizes.back()});
        }
        return join(work, input);
      }

      void fillWithZeros(QueuedWork&, void* data, std::size_t bytes) override { std::memset(data, 0, bytes); }

      void const* const* constantColumns(QueuedWork&,
                                         ConditionRequest const&,
                                         TableLayout const&,
                                         UntypedRows rows) override {
        return rows.columns;
      }

      void const* constantBytes(QueuedWork&, ConditionRequest const&, void const* data, std::size_t) override {
        return data;
      }

      void learnOffsets(QueuedWork& work, DeviceTable& table) override {
        if (table.partition.isExact)
          return;
        work.wait();
        table.partition.isExact = true;
        table.partition.limits = table.partition.offsets;
        table.partition = table.knownPartition();
      }

      void const* downloadBytes(QueuedWork& work, void const* data, std::size_t bytes) override {
        work.wait();
        return uploadBytes(work, data, bytes, Lifetime::Call);
      }

      Ticket download(QueuedWork&, std::span<HostOutput> outputs, std::span<bool const>&) override {
        for (HostOutput& output : outputs)
          output.columns = output.table->columns;
        return 0;
      }

      /// Copies only the columns whose events are not adjacent.
      static DeviceTable const& join(QueuedWork& work, HostTables& input) {
        DeviceTable& table = input.addJoinedTo(work);
        table.partition.offsets = table.partition.limits;
        table.columns.resize(input.layout->columnCount);
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
          std::size_t const total = input.layout->columns[column].elementSize * table.partition.capacity;
          char* next = nullptr;
          input.forEachStretch(column, [&](char const* start, std::size_t bytes) {
            if (bytes == total) {
              table.columns[column] = start;
              work.bytesUsed += bytes;
              return;
            }
            if (!next) {
              table.columns[column] = next = static_cast<char*>(work.allocate(total, Lifetime::Call));
              work.stream.count(gathers);
            }
            std::memcpy(std::exchange(next, next + bytes), start, bytes);
          });
        }
        return table;
      }
    };
  }  // namespace

  std::shared_ptr<Transfer> makeHostTransfer() { return std::make_shared<HostTransfer>(); }

}  // namespace septum::internal::offload
