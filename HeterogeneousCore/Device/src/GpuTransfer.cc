#include "HeterogeneousCore/Device/src/GpuTransfer.h"

#include "HeterogeneousCore/Device/src/ConstantsCache.h"
#include "HeterogeneousCore/Device/src/Download.h"
#include "HeterogeneousCore/Device/src/Regroup.h"
#include "HeterogeneousCore/Device/src/Upload.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    class GpuTransfer final : public Transfer {
      bool waitsAtOnce() const override { return devices.settings.isSynchronous; }
      bool sharesUploads() const override { return true; }

      DeviceStream& chooseStream(CallOrigin const& origin) override {
        if (origin.onlyStream)
          return devices.stream(0, *origin.onlyStream);
        DeviceTable const* const input = origin.input;
        // The events of a finished batch need not queue up behind each other.
        if (input && (input->partition.events == origin.events || !input->work->hasFinished()))
          return input->work->stream;
        ProductStore const* const single = origin.singleEvent;
        std::uint64_t const ordinal = single ? single->ordinal : origin.batches.fetch_add(1, std::memory_order_relaxed);
        return devices.stream(input ? input->work->stream.device : ordinal % devices.count(),
                              single ? single->index : ordinal / devices.count());
      }

      std::shared_ptr<Timeline> startTimeline(Timeline::Subject const& subject) override {
        return timelineByDeviceEvents(subject);
      }

      void upload(QueuedWork& work, std::span<HostTables> inputs) override { uploadTables(work, inputs); }

      void* uploadBytes(QueuedWork& work, void const* data, std::size_t bytes, Lifetime lifetime) override {
        return uploadFilled(work, bytes, lifetime, [&](char* host, char*) {
          if (bytes != 0)
            std::memcpy(host, data, bytes);
        });
      }

      DeviceTable const& gather(QueuedWork& work, std::vector<EventSlice> const& slices) override {
        return gatherOnDevice(work, slices);
      }

      void fillWithZeros(QueuedWork& work, void* data, std::size_t bytes) override {
        hipCheck(hipMemsetAsync(data, 0, bytes, work.stream.handle));
      }

      void const* const* constantColumns(QueuedWork& work,
                                         ConditionRequest const& request,
                                         TableLayout const& layout,
                                         UntypedRows rows) override {
        auto const send = [&](QueuedWork& uploader) {
          HostTables input{&layout, {{rows.columns, 0, rows.size}}, {rows.size}};
          uploadTables(uploader, {&input, 1});
          return input.joined;
        };
        return static_cast<DeviceTable const*>(constants_.read(work, request, send))->columns.data();
      }

      void const* constantBytes(QueuedWork& work,
                                ConditionRequest const& request,
                                void const* data,
                                std::size_t bytes) override {
        auto const send = [&](QueuedWork& uploader) { return uploadBytes(uploader, data, bytes, Lifetime::Events); };
        return constants_.read(work, request, send);
      }

      // It would take a wait. The host learns them only with a download.
      void learnOffsets(QueuedWork&, DeviceTable&) override {}

      // Not by a mark, which needs them aligned to 16 bytes, and may be queued only after they have changed.
      void const* downloadBytes(QueuedWork& work, void const* data, std::size_t bytes) override {
        void* const host = work.allocate(bytes, Lifetime::Call, Memory::pinnedHost);
        hipCheck(hipMemcpyAsync(host, data, bytes, hipMemcpyDeviceToHost, work.stream.handle));
        work.stream.count(downloads);
        return host;
      }

      Ticket download(QueuedWork& work, std::span<HostOutput> outputs, std::span<bool const>& verdicts) override {
        Download download(work);
        for (HostOutput& output : outputs)
          output.columns = download.add(*output.table);
        if (!verdicts.empty())
          verdicts = {static_cast<bool const*>(download.add(verdicts.data(), verdicts.size())), verdicts.size()};
        return download.finish();
      }

      ConstantsCache constants_;
    };
  }  // namespace

  std::shared_ptr<Transfer> makeGpuTransfer() { return std::make_shared<GpuTransfer>(); }

}  // namespace septum::internal::offload
